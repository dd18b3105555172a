#!/bin/sh
app=/opt/Lineament/resources/app
exec "$app/node_modules/node/bin/node" "$app/out/main/lineament.js" "$@"
