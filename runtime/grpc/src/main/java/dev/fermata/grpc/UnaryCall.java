package dev.fermata.grpc;

import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.AsyncIterator;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.StreamObserver;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The client's end of a call with one response. That counts only once the status has come, since it may be a failure.
 */
final class UnaryCall<Q, R> implements ClientResponseObserver<Q, R> {
    private final Continuation<R> waiting;
    private @Nullable ClientCallStreamObserver<Q> call;
    private @Nullable R response;

    private UnaryCall(Continuation<R> waiting) {
        this.waiting = waiting;
    }

    @Async
    static <Q, R> Coroutine<R> of(BiConsumer<Q, StreamObserver<R>> stubMethod, Q request) {
        try {
            return suspend(waiting -> {
                UnaryCall<Q, R> observer = new UnaryCall<>(waiting);
                waiting.onCancel(observer::cancel);
                Reply.contextForCall().run(() -> stubMethod.accept(request, observer));
            });
        } catch (CutOff cutOff) {
            throw cutOff.unwrap();
        }
    }

    /** For a call whose requests are a stream. */
    @Async
    static <R> Coroutine<R> onlyResponseOf(AsyncIterator<R> responses) {
        R only = null;
        for (R response : awaitEach(responses)) {
            if (only != null) {
                throw secondResponse();
            }
            only = response;
        }
        if (only == null) {
            throw noResponse();
        }
        return result(only);
    }

    @Override
    public void beforeStart(ClientCallStreamObserver<Q> starting) {
        call = starting;
    }

    private void cancel() {
        if (call != null) {
            call.cancel("The task that awaited the call was cancelled", null);
        }
    }

    @Override
    public void onNext(R message) {
        if (response != null) {
            RuntimeException misuse = secondResponse();
            waiting.fail(misuse);
            throw misuse; // gRPC then cancels the call, which isn't safe to do from this thread.
        }
        response = message;
    }

    @Override
    public void onError(Throwable failure) {
        waiting.fail(CutOff.wrapIfOne(failure));
    }

    @Override
    public void onCompleted() {
        if (response == null) {
            waiting.fail(noResponse());
        } else {
            waiting.resume(response);
        }
    }

    private static RuntimeException secondResponse() {
        return new IllegalStateException("The method sent a second response. Use callEach for a stream of them.");
    }

    private static RuntimeException noResponse() {
        return Status.INTERNAL
                .withDescription("The call ended with no response")
                .asRuntimeException();
    }
}
