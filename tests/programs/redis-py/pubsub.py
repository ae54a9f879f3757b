"""Uses the broker on the given loopback port through redis-py, in both protocols."""

import sys

import redis


def receive_message(subscriber):
    message = subscriber.get_message(timeout=20)
    return message["type"], message["channel"], message["data"]


for protocol in (2, 3):
    url = f"redis://127.0.0.1:{sys.argv[1]}/1"
    name, channel = f"resp{protocol}", f"news.{protocol}"
    client = redis.from_url(
        url, protocol=protocol, client_name=name, decode_responses=True
    )
    subscriber = client.pubsub()
    subscriber.subscribe(channel)
    subscriber.psubscribe("news.*")
    assert receive_message(subscriber) == ("subscribe", channel, 1)
    assert receive_message(subscriber) == ("psubscribe", "news.*", 2)

    pipeline = client.pipeline().publish(channel, "first").publish("news.x", "second")
    assert pipeline.execute() == [2, 1]
    assert receive_message(subscriber) == ("message", channel, "first")
    assert receive_message(subscriber) == ("pmessage", channel, "first")
    assert receive_message(subscriber) == ("pmessage", "news.x", "second")

    [listed] = client.client_list("pubsub")
    assert (listed["name"], listed["sub"], listed["psub"]) == (name, "1", "1")
    assert client.client_kill_filter(_type="pubsub") == 1
    subscriber.close()
    client.close()
