package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

/** Sends frames in order over a link that keeps dropping. */
final class Uplink {
    private final SimulatedModem modem = new SimulatedModem();
    private final Story story;

    // Two tasks share these with no lock: another task can run only at an await.
    private final Queue<Frame> outbox = new ArrayDeque<>();
    private Promise<Frame> arrival = new Promise<>();

    Uplink(Story story) {
        this.story = story;
    }

    void enqueue(Frame frame) {
        outbox.add(frame);
        arrival.complete(frame);
    }

    @Async
    Coroutine<Void> sendForever() {
        try {
            while (true) {
                if (outbox.isEmpty()) {
                    arrival = new Promise<>();
                    await(arrival);
                }
                Frame frame = outbox.element();
                await(sendWithRetry(frame));
                story.tell("uplink", "sent " + frame);
                outbox.remove();
            }
        } finally {
            // Cleanup may await, even in a task that was cancelled.
            await(modem.hangUp());
            story.tell("uplink", "hung up; frames unsent: " + outbox.size());
        }
    }

    @Async
    private Coroutine<Void> sendWithRetry(Frame frame) {
        for (int attempt = 1; ; attempt++) {
            try {
                await(modem.send(frame));
                return done();
            } catch (IOException e) {
                story.tell("uplink", e.getMessage() + "; retrying");
            }
            await(sleep(ofMillis(50L * attempt)));
        }
    }
}
