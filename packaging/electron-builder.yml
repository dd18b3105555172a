# Paths start at the repository's root. Each system builds its own installer: npm installs only its binaries.
appId: org.lineament.studio
productName: Lineament
copyright: Copyright © The Lineament authors
artifactName: lineament-${version}-${os}-${arch}.${ext}
publish: null
directories:
  buildResources: packaging
  output: dist

# The worker is plain Node, which cannot read an archive.
asar: false
# The native modules come prebuilt for Node-API, which serves Electron and Node alike.
npmRebuild: false
files:
  - out
  - resources
  - README.md
  - LICENSE
  - NOTICE.md
  - '!**/node_modules/better-sqlite3/{deps,src}/**'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!**/node_modules/@seydx/*-mingw/**'
  - '!**/node_modules/@img/*linuxmusl*/**'
  - '!**/node_modules/**/*.map'
extraResources:
  - from: packaging/licences
    to: licences
  - from: node_modules/node/node_modules
    to: licences
    filter: '*/LICENSE'
afterPack: packaging/after-pack.ts

# The default runtime of an AppImage needs libfuse2, which Ubuntu no longer installs. This one is static.
toolsets:
  appimage: 1.0.3
linux:
  target: [deb, AppImage, tar.gz]
  # `lineament` is the command line.
  executableName: lineament-studio
  category: Science
  maintainer: The Lineament authors
  synopsis: Facial landmarks for research labs
# Its install script gives Chromium's sandbox the AppArmor profile that Ubuntu 24.04 asks for.
deb:
  depends:
    - libasound2t64 | libasound2
    - libatspi2.0-0
    - libgbm1
    - libgtk-3-0
    - libnss3
    - xdg-utils
  recommends: [libnotify4]
  fpm: [packaging/lineament.sh=/usr/bin/lineament]
# A .deb must name a home page, and its README is the one that every copy has.
extraMetadata:
  homepage: file:///opt/Lineament/resources/app/README.md
mac:
  target: dmg
  category: public.app-category.education
  # Ad hoc. Give a certificate's name here, and CSC_LINK in the environment, to sign as a developer.
  identity: '-'
  hardenedRuntime: true
  entitlements: packaging/entitlements.plist
  entitlementsInherit: packaging/entitlements.plist
  extendInfo:
    NSCameraUsageDescription: The Live screen tracks your face with the camera. The pictures stay on this Mac.
win:
  target: nsis
nsis:
  oneClick: false
