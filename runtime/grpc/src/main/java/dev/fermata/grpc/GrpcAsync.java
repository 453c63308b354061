package dev.fermata.grpc;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Both ends of a gRPC call, as async code. A service's methods use {@code reply}, and a client gives a method of its
 * async stub to {@code call}. Where the responses are a stream, the names end in {@code Each}. Where the requests are,
 * they are an {@link AsyncIterator}.
 *
 * <pre>{@code
 * public void price(Item item, StreamObserver<Price> out) {
 *     reply(out, priceOf(item));
 * }
 *
 * Price price = await(call(stub::price, item));
 * }</pre>
 *
 * <p>Reply before the service's method returns, since gRPC takes the observer's cancel and ready handlers only until
 * then. The handler runs as a task, with the call's {@link io.grpc.Context}, and a client's cancel or deadline cancels
 * it. If it throws a {@link io.grpc.StatusRuntimeException} or a {@link io.grpc.StatusException}, the client gets that
 * status and its trailers. Any other failure goes to the loop's exception handler, and the client sees only {@code
 * UNKNOWN}.
 *
 * <p>A call starts when it is awaited, in the awaiting task's {@code Context}. It throws a {@code
 * StatusRuntimeException} if it fails. Streams keep flow control both ways.
 */
public final class GrpcAsync {
    private GrpcAsync() {}

    /**
     * A handler of a stream of requests.
     *
     * @param <Q> the type of the requests
     * @param <W> the work that it makes of them: a coroutine or an iterator
     */
    @FunctionalInterface
    public interface StreamHandler<Q, W> {
        /** Called inside the call's task. The call ends with the work, even if requests are left. */
        W handle(AsyncIterator<Q> requests) throws Exception;
    }

    /** Serves a unary call with the value of the work. Null is a failure, since gRPC can't send it. */
    public static <R> void reply(StreamObserver<R> out, Coroutine<R> work) {
        requireNonNull(work, "work");
        reply(out, () -> work);
    }

    /** As {@link #reply(StreamObserver, Coroutine)}, for a method that declares a checked exception. */
    public static <R> void reply(StreamObserver<R> out, Callable<? extends Coroutine<R>> work) {
        new Reply<>(out).sendOne(requireNonNull(work, "work"));
    }

    /** Serves a client-streaming call. The service's method must return the result. */
    public static <Q, R> StreamObserver<Q> reply(StreamObserver<R> out, StreamHandler<Q, Coroutine<R>> handler) {
        requireNonNull(handler, "handler");
        Reply<R> reply = new Reply<>(out);
        Incoming<Q> requests = reply.requests();
        reply.sendOne(() -> handler.handle(requests.iterator()));
        return requests;
    }

    /** Serves a server-streaming call with the items, no faster than the client reads them. */
    public static <R> void replyEach(StreamObserver<R> out, AsyncIterator<R> items) {
        new Reply<>(out).sendEach(requireNonNull(items, "items"));
    }

    /** As {@link #replyEach(StreamObserver, AsyncIterator)}, for a method that declares a checked exception. */
    public static <R> void replyEach(StreamObserver<R> out, Callable<? extends AsyncIterator<R>> items) {
        new Reply<>(out).sendEachOf(requireNonNull(items, "items"));
    }

    /** Serves a bidirectional call. The service's method must return the result. */
    public static <Q, R> StreamObserver<Q> replyEach(
            StreamObserver<R> out, StreamHandler<Q, AsyncIterator<R>> handler) {
        requireNonNull(handler, "handler");
        Reply<R> reply = new Reply<>(out);
        Incoming<Q> requests = reply.requests();
        reply.sendEachOf(() -> handler.handle(requests.iterator()));
        return requests;
    }

    /** Makes a unary call. Cancelling the await cancels the call. */
    public static <Q, R> Coroutine<R> call(BiConsumer<Q, StreamObserver<R>> stubMethod, Q request) {
        return UnaryCall.of(requireNonNull(stubMethod, "stubMethod"), requireNonNull(request, "request"));
    }

    /** Makes a client-streaming call, which sends the requests as {@link #callEach(Function, AsyncIterator)} does. */
    public static <Q, R> Coroutine<R> call(
            Function<StreamObserver<R>, StreamObserver<Q>> stubMethod, AsyncIterator<Q> requests) {
        return UnaryCall.onlyResponseOf(callEach(stubMethod, requests));
    }

    /**
     * Makes a server-streaming call, at the first {@code next()}. A failure comes after the responses that were sent
     * before it. Leaving early cancels the call, but a {@code next()} that times out doesn't.
     */
    public static <Q, R> AsyncIterator<R> callEach(BiConsumer<Q, StreamObserver<R>> stubMethod, Q request) {
        return StreamingCall.of(requireNonNull(stubMethod, "stubMethod"), requireNonNull(request, "request"));
    }

    /**
     * Makes a bidirectional call, whose responses are as those of {@link #callEach(BiConsumer, Object)}. A child task
     * sends the requests, no faster than the server reads them. If the call ends first, that task is cancelled and
     * waited for. If the requests fail, the call is cancelled, and their failure is thrown.
     */
    public static <Q, R> AsyncIterator<R> callEach(
            Function<StreamObserver<R>, StreamObserver<Q>> stubMethod, AsyncIterator<Q> requests) {
        return StreamingCall.of(requireNonNull(stubMethod, "stubMethod"), requireNonNull(requests, "requests"));
    }
}
