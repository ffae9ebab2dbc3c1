// A push service on loopback, which also holds the browser's keys. It takes only what is signed and encrypted rightly.

import assert from "node:assert/strict";
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { BrowserContext } from "@playwright/test";

export interface Pushed {
  lane_id: number;
  kind: string;
  title: string;
  body: string;
}

/** Runs in the page, where it keeps the browser from its maker's push service. */
function replacePushManager(json: PushSubscriptionJSON): void {
  const subscription = {
    toJSON: () => json,
    unsubscribe: async () => localStorage.removeItem("subscribed"),
  } as unknown as PushSubscription;
  PushManager.prototype.getSubscription = async () => (localStorage.getItem("subscribed") ? subscription : null);
  PushManager.prototype.subscribe = async (options) => {
    localStorage.setItem("subscribed", "yes");
    await (globalThis as unknown as { noteServerKey(key: unknown): Promise<void> }).noteServerKey(
      options?.applicationServerKey,
    );
    return subscription;
  };
}

export class PushService {
  /** Oldest first. A push that was refused is here as the reason. */
  readonly received: (Pushed | string)[] = [];
  readonly #keys = createECDH("prime256v1");
  readonly #publicKey = this.#keys.generateKeys();
  readonly #auth = randomBytes(16);
  readonly #server = createServer(async (request, response) => {
    this.received.push(await this.#read(request).catch(String));
    response.writeHead(201).end();
  });
  #serverKey = "";

  static async start(context: BrowserContext): Promise<PushService> {
    const service = new PushService();
    await once(service.#server.listen(0, "127.0.0.1"), "listening");
    await context.exposeFunction("noteServerKey", (key: string) => {
      service.#serverKey = key;
    });
    const keys = { p256dh: service.#publicKey.toString("base64url"), auth: service.#auth.toString("base64url") };
    await context.addInitScript(replacePushManager, { endpoint: `${service.#origin}/push/one`, keys });
    return service;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  get #origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async #read(request: IncomingMessage): Promise<Pushed> {
    assert.equal(request.headers["content-encoding"], "aes128gcm");
    assert.equal(request.headers.ttl, "3600");
    this.#verify(request.headers.authorization ?? "");
    return JSON.parse(this.#decrypt(await buffer(request)));
  }

  /** RFC 8292. */
  #verify(authorization: string): void {
    const [, header, claims = "", signature = "", sender] =
      /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(authorization) ?? [];
    assert.equal(sender, this.#serverKey);
    const point = Buffer.from(this.#serverKey, "base64url");
    const [x, y] = [point.toString("base64url", 1, 33), point.toString("base64url", 33)];
    const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
    const signed = Buffer.from(`${header}.${claims}`);
    assert(verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url")));
    const { aud, exp, sub } = JSON.parse(Buffer.from(claims, "base64url").toString());
    assert.equal(aud, this.#origin);
    assert.match(sub, /^(mailto|https):/);
    const secondsLeft = exp - Date.now() / 1000;
    assert(secondsLeft > 0 && secondsLeft <= 24 * 3600, `The token has ${secondsLeft} s left.`);
  }

  /** RFC 8291. The header is a salt, a record size, and the sender's key after its length. */
  #decrypt(body: Buffer): string {
    const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), this.#publicKey, sender]);
    const secret = Buffer.from(hkdfSync("sha256", this.#keys.computeSecret(sender), this.#auth, info, 32));
    const derive = (name: string, bytes: number): Buffer =>
      Buffer.from(hkdfSync("sha256", secret, salt, `Content-Encoding: ${name}\0`, bytes));
    const decipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12));
    decipher.setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
    return padded.toString("utf8", 0, padded.lastIndexOf(2));
  }
}
