// Uses the broker on the given loopback port through ioredis, in both protocols.

import assert from "node:assert/strict";
import { once } from "node:events";
import process from "node:process";
import Redis from "ioredis";

for (const protocol of [2, 3]) {
  const connect = () => new Redis({ host: "127.0.0.1", port: Number(process.argv[2]), protocol });
  const [subscriber, publisher] = [connect(), connect()];
  const received = Promise.all(["message", "pmessage", "smessage"].map((kind) => once(subscriber, kind)));

  assert.equal(await subscriber.subscribe("news.tech"), 1);
  assert.equal(await subscriber.psubscribe("news.*"), 2);
  assert.equal(await subscriber.ssubscribe("orders"), 1);
  assert.equal(await publisher.publish("news.tech", "hi"), 2);
  assert.equal(await publisher.spublish("orders", "42"), 1);
  assert.deepEqual(await received, [["news.tech", "hi"], ["news.*", "news.tech", "hi"], ["orders", "42"]]);

  await Promise.all([subscriber.quit(), publisher.quit()]);
}
