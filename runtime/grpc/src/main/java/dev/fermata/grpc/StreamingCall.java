package dev.fermata.grpc;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import dev.fermata.adapter.Origin;
import dev.fermata.adapter.Parent;
import dev.fermata.annotations.Async;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The client's end of a call that has a stream. The task that sends a stream of requests is a child of the responses'
 * reader, so it runs on that one's loop, and the responses end only after its cleanup.
 */
final class StreamingCall<Q, R> implements ClientResponseObserver<Q, R> {
    private final Incoming<R> responses = new Incoming<>(this::askForMore, this::leave);
    private final Outgoing requests = new Outgoing();

    /** A stream of requests, until the sender has taken it over. */
    private @Nullable AsyncIterator<Q> unsent;

    private volatile @Nullable Launch<Void> sender;

    /** Null until it starts, and if the stub is a mock. */
    private @Nullable ClientCallStreamObserver<Q> call;

    private volatile boolean isOver;

    private StreamingCall(@Nullable AsyncIterator<Q> unsent) {
        this.unsent = unsent;
    }

    static <Q, R> AsyncIterator<R> of(BiConsumer<Q, StreamObserver<R>> stubMethod, Q request) {
        StreamingCall<Q, R> call = new StreamingCall<>(null);
        return call.new Responses(parent -> stubMethod.accept(request, call));
    }

    static <Q, R> AsyncIterator<R> of(
            Function<StreamObserver<R>, StreamObserver<Q>> stubMethod, AsyncIterator<Q> requests) {
        StreamingCall<Q, R> call = new StreamingCall<>(requests);
        return call.new Responses(parent -> call.startSending(stubMethod, parent));
    }

    private void startSending(Function<StreamObserver<R>, StreamObserver<Q>> stubMethod, Parent parent) {
        Launch<Void> launch = new Launch<>(Origin.of(parent, false), this::senderEnded);
        sender = launch;
        StreamObserver<Q> out = stubMethod.apply(this);
        launch.start(() -> send(out));
    }

    @Override
    public void beforeStart(ClientCallStreamObserver<Q> starting) {
        call = starting;
        starting.disableAutoRequestWithInitial(0);
        requests.watch(starting);
    }

    private void askForMore(int count) {
        if (call != null) {
            call.request(count);
        }
    }

    @Async
    private Coroutine<Void> send(StreamObserver<Q> out) {
        AsyncIterator<Q> source = takeUnsent();
        if (source != null) {
            await(requests.sendEach(source, out));
        }
        if (!isOver) {
            out.onCompleted();
        }
        return done();
    }

    private @Nullable AsyncIterator<Q> takeUnsent() {
        AsyncIterator<Q> source = unsent;
        unsent = null;
        return source;
    }

    /** For a call that ends before its sender has started. */
    private Coroutine<Void> stopUnsent() {
        AsyncIterator<Q> source = takeUnsent();
        return source == null ? done() : source.stop();
    }

    private void senderEnded(Outcome<Void> outcome) {
        if (outcome instanceof Outcome.Failure<Void> failed) {
            Throwable failure = failed.exception();
            boolean isCancel = failure instanceof CancellationException;
            if (isCancel && isOver) {
                return;
            }
            if (!responses.end(failure) && !isCancel) {
                Failures.report("The requests of a gRPC call failed after it had ended", failure, null);
            }
            // The server must not take the requests so far for all of them.
            cancel("The client's requests failed");
        }
    }

    @Override
    public void onNext(R response) {
        responses.onNext(response);
    }

    @Override
    public void onError(Throwable failure) {
        stopSending();
        responses.onError(failure);
    }

    @Override
    public void onCompleted() {
        stopSending();
        responses.onCompleted();
    }

    private void leave() {
        stopSending();
        cancel("The client left the responses");
    }

    private void stopSending() {
        isOver = true;
        Launch<Void> launch = sender;
        if (launch != null) {
            launch.cancel();
            requests.abandon();
        }
    }

    private void cancel(String reason) {
        if (call != null) {
            call.cancel(reason, null);
        }
    }

    private final class Responses implements AsyncIterator<R> {
        private final AsyncIterator<R> received;

        Responses(Consumer<Parent> start) {
            received = Incoming.iterator((reader, parent) -> {
                try {
                    Reply.contextForCall().run(() -> start.accept(parent));
                } catch (RuntimeException refused) {
                    onError(refused);
                }
                responses.subscribe(reader);
            });
        }

        @Async
        @Override
        public Coroutine<Optional<R>> next() {
            try {
                return received.next();
            } catch (CutOff cutOff) {
                throw cutOff.unwrap();
            } finally {
                if (isOver) {
                    await(stopUnsent());
                }
            }
        }

        @Async
        @Override
        public Coroutine<Void> stop() {
            await(received.stop());
            return stopUnsent();
        }
    }
}
