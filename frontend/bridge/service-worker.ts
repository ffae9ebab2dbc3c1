// Shows pushed notifications while no page is open, and opens their lane. It caches nothing.

/** From `notification` in app/src/hub/alerts/mod.rs. */
interface Pushed {
  lane_id: number;
  title: string;
  body: string;
}

interface Page {
  url: string;
  focus(): Promise<unknown>;
  postMessage(path: string): void;
}

interface Lasting {
  waitUntil(work: Promise<unknown>): void;
}

/** TypeScript can't have a page's globals and a worker's in one project. */
const worker = globalThis as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { matchAll(options: object): Promise<Page[]>; openWindow(path: string): Promise<unknown> };
  skipWaiting(): Promise<void>;
  oninstall: () => void;
  onpush: (event: Lasting & { data: { json(): Pushed } }) => void;
  onnotificationclick: (event: Lasting & { notification: Notification }) => void;
};

worker.oninstall = () => void worker.skipWaiting();

worker.onpush = (event) => {
  const { lane_id, title, body } = event.data.json();
  // A lane's newer notification replaces its older one.
  const options = { body, tag: `lane-${lane_id}`, renotify: true, data: `/lanes/${lane_id}` };
  event.waitUntil(worker.registration.showNotification(title, options));
};

async function show(path: string): Promise<unknown> {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find(({ url }) => new URL(url).pathname === path) ?? pages[0];
  page?.postMessage(path);
  return page ? page.focus() : worker.clients.openWindow(path);
}

worker.onnotificationclick = (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
};
