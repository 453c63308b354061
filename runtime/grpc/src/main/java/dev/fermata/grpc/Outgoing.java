package dev.fermata.grpc;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.AsyncIterator;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.grpc.stub.CallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends a stream of messages no faster than the other end reads them. gRPC itself would buffer any number. */
final class Outgoing {
    /** A source that never suspends and a peer that keeps up must still let the loop's other tasks run. */
    private static final int MESSAGES_PER_TURN = 32;

    private final AtomicReference<@Nullable Continuation<Boolean>> waiting = new AtomicReference<>();
    private volatile boolean isAbandoned;

    /** Must be called while gRPC still takes handlers. */
    void watch(CallStreamObserver<?> out) {
        out.setOnReadyHandler(this::wake);
    }

    /** Called as the sending task is cancelled. A source that swallows the cancel is then stopped at its next item. */
    void abandon() {
        isAbandoned = true;
    }

    /** Doesn't end the stream. */
    @Async
    <T> Coroutine<Void> sendEach(AsyncIterator<T> messages, StreamObserver<T> out) {
        int sent = 0;
        for (T message : awaitEach(messages)) {
            while (!isAbandoned && !isReady(out)) {
                await(readiness(out));
            }
            if (isAbandoned) {
                break;
            }
            out.onNext(message);
            if (++sent % MESSAGES_PER_TURN == 0) {
                await(sleep(0));
            }
        }
        return done();
    }

    private Coroutine<Boolean> readiness(StreamObserver<?> out) {
        return suspend(sender -> {
            waiting.set(sender);
            if (isReady(out)) {
                wake();
            }
        });
    }

    private void wake() {
        Continuation<Boolean> sender = waiting.getAndSet(null);
        if (sender != null) {
            sender.resume(true);
        }
    }

    /** An observer that isn't gRPC's own, as in a unit test, has no flow control. */
    private static boolean isReady(StreamObserver<?> out) {
        return !(out instanceof CallStreamObserver<?> call) || call.isReady();
    }
}
