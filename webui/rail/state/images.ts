import type { Image, Limits } from "../../client/protocol.js";
import { size } from "../../ui/format.js";
import type { Draft } from "./draft.js";
import { overLimit } from "./limits.js";

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** Adds files to a draft, and stops with the reason at the first that cannot go to the server. */
export async function attachImages(draft: Draft, files: File[], limits?: Limits): Promise<void> {
  for (const file of files) {
    const problem = await attach(draft, file, limits).catch(() => "It could not be read.");
    if (problem) {
      draft.refuse(`${file.name} was not added. ${problem}`);
      return;
    }
  }
}

async function attach(draft: Draft, file: File, limits?: Limits): Promise<string | undefined> {
  if (!IMAGE_TYPES.includes(file.type)) return "Only PNG, JPEG, GIF and WebP images can be.";
  if (limits && file.size > limits.messageBytes) {
    return `It is ${size(file.size)}, over the limit of ${size(limits.messageBytes)}.`;
  }
  const image = await read(file);
  const images = [...draft.content.images, image];
  const excess = limits && overLimit({ question: "", images }, limits);
  if (!excess) draft.edit({ images });
  return excess;
}

function read(file: File): Promise<Image> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      resolve({ mediaType: file.type, data: String(reader.result).split(",")[1] ?? "" });
    };
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
