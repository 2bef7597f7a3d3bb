// How long each photo of a slide show stays up, when this browser starts it.

import { preference } from "../../lib/preferences.js";
import { menu } from "../../ui/sheet.js";

export const slideSeconds = preference("slideSeconds", 8);

export function chooseSlideLength() {
  return menu(
    "Slide length",
    [3, 5, 8, 15, 30, 60].map((seconds) => ({
      label: `${seconds} seconds`,
      icon: "image",
      isChosen: seconds === slideSeconds.value,
      run: () => {
        slideSeconds.value = seconds;
      },
    })),
  );
}
