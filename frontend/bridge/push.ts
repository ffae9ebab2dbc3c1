// This browser's subscription to Web Push.

import { call } from "./api.ts";

type PushState = "on" | "off" | "blocked" | "unsupported" | "failed";

async function change(wanted: boolean | undefined): Promise<PushState> {
  if (!("serviceWorker" in navigator && "PushManager" in window)) return "unsupported";
  // Safari asks only straight after a click.
  if (wanted) await Notification.requestPermission();
  if (Notification.permission !== "granted") return Notification.permission === "denied" ? "blocked" : "off";

  const existing = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  if (!(wanted ?? Boolean(existing))) {
    if (existing) await call("DELETE", "/api/push", JSON.stringify(existing));
    await existing?.unsubscribe();
    return "off";
  }
  const script = document.querySelector<HTMLMetaElement>('meta[name="service-worker"]')?.content ?? "";
  await navigator.serviceWorker.register(script, { scope: "/" });
  const { pushManager } = await navigator.serviceWorker.ready;
  const { public_key } = await call<{ public_key: string }>("GET", "/api/push");
  const subscribe = (): Promise<PushSubscription> =>
    pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key });
  // A subscription made with another key, as after a new data directory, has to go first.
  const subscription = await subscribe().catch(async (error) => {
    if (!existing) throw error;
    await existing.unsubscribe();
    return subscribe();
  });
  await call("POST", "/api/push", JSON.stringify(subscription));
  return "on";
}

/** Turns pushes on or off. Asked for neither, it renews a subscription, so that it follows the page's language. */
export function setPush(wanted: boolean | undefined, tell: (state: PushState) => void): void {
  change(wanted).then(tell, () => tell("failed"));
}
