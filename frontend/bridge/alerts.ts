// Getting the user's attention from another tab: the icon's count, and a sound.

const icon = document.querySelector<HTMLLinkElement>('link[rel="icon"]');
const plainIcon = icon?.href ?? "";

export function showCount(count: number): void {
  // Refused unless the app is installed, or may notify.
  navigator.setAppBadge?.(count).catch(() => undefined);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#f2b544"/>\
<text x="16" y="24" text-anchor="middle" font-family="system-ui,sans-serif" font-size="23" font-weight="700" fill="#0e1014">\
${count > 9 ? "9+" : count}</text></svg>`;
  if (icon) icon.href = count ? `data:image/svg+xml,${encodeURIComponent(svg)}` : plainIcon;
}

/** Rising for a question, falling for a failure. */
const TUNES: Record<string, number[]> = { needs_you: [660, 880], finished: [784], failed: [440, 330] };
const NOTE_SECONDS = 0.16;
let audio: AudioContext | undefined;

function play(kind: string): void {
  audio ??= new AudioContext();
  for (const [index, frequency] of (TUNES[kind] ?? []).entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  }
}

/** Every open tab hears of an event, and the first to take its lock plays. A tab that was never used may not. */
export function chime(kind: string, lane: string): void {
  if (navigator.userActivation?.hasBeenActive === false) return;
  if (!navigator.locks) {
    play(kind);
    return;
  }
  void navigator.locks.request(`agenthub.chime.${lane}.${kind}`, { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    play(kind);
    await new Promise((done) => setTimeout(done, 400));
  });
}
