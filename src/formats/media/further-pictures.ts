const MAY_HAVE_PAGES = /\.(?:gif|tiff?|webp|avif|hei[cf]|hif)$/i;

/** Whether an image is an animation or a stack of pages. One that cannot be opened is reported when it is decoded. */
export async function holdsFurtherPictures(path: string): Promise<boolean> {
  if (!MAY_HAVE_PAGES.test(path)) return false;
  const { default: sharp } = await import('sharp');
  const header = await sharp(path, { limitInputPixels: false })
    .metadata()
    .catch(() => undefined);
  return (header?.pages ?? 1) > 1;
}
