const IMAGE = /\.(jpe?g|jpe|jfif|mpo|png|bmp|dib|p[gpn]m|tiff?|webp|gif|avif|hei[cf]|hif)$/i;
const VIDEO =
  /\.(mp4|m4v|mkv|avi|mov|qt|webm|wmv|m2?ts|m2t|ts|mpe?g|m2v|vob|mod|tod|flv|f4v|3g[p2]|mxf|dv|ogv|y4m|mjpe?g|h26[45]|hevc)$/i;

/** Goes by the extension, which is enough to pair a file with labels. A scan asks the decoder about other files. */
export function mediaKind(name: string): 'image' | 'video' | undefined {
  if (IMAGE.test(name)) return 'image';
  return VIDEO.test(name) ? 'video' : undefined;
}
