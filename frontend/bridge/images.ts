// Taking images from a paste, a drop or a file picker.

import { call } from "./api.ts";

function filesOf(event: Event): File[] {
  if (event instanceof DragEvent) return [...(event.dataTransfer?.files ?? [])];
  if (event instanceof ClipboardEvent) {
    // Office apps add a picture of the text that was copied. A copied file brings no more text than its name.
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData("text/plain");
    return text && event.clipboardData?.types.includes("text/html") ? [] : files;
  }
  const picker = event.target as HTMLInputElement;
  const files = [...(picker.files ?? [])];
  picker.value = "";
  return files;
}

/** Uploads the event's files in order, and says whether it had any. `done` gets "" or the reason for stopping. */
export function uploadImages(event: Event, stored: (name: string) => void, done: (failure: string) => void): boolean {
  const files = filesOf(event);
  if (files.length === 0) return false;
  event.preventDefault();
  const upload = async (): Promise<void> => {
    for (const file of files) stored((await call<{ name: string }>("POST", "/api/images", file)).name);
  };
  upload().then(
    () => done(""),
    (error: Error) => done(error.message),
  );
  return true;
}
