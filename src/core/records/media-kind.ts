const IMAGE = /\.(jpe?g|png|bmp|p[gpn]m|tiff?|webp|gif|avif)$/i;
const VIDEO = /\.(mp4|m4v|mkv|avi|mov|webm)$/i;

export function mediaKind(name: string): 'image' | 'video' | undefined {
  if (IMAGE.test(name)) return 'image';
  return VIDEO.test(name) ? 'video' : undefined;
}
