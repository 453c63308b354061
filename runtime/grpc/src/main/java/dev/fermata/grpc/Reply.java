package dev.fermata.grpc;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.TaskLocal;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import dev.fermata.adapter.Origin;
import dev.fermata.annotations.Async;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The server's end of one call: the task of its handler, and the observer that only this task writes to. */
final class Reply<R> implements Context.CancellationListener {
    private static final TaskLocal<Reply<?>> CURRENT = new TaskLocal<>();

    /**
     * In process, a direct executor calls the service inside the client's task, whose values the handler must not get.
     */
    private static final Origin SERVER = Origin.of(null, true);

    private final StreamObserver<R> out;
    private final Context context = Context.current();
    private final Launch<Void> launch = new Launch<>(SERVER.with(CURRENT, this), this::ended);
    private final Outgoing responses = new Outgoing();
    private @Nullable Incoming<?> requests;

    /** A source that was made outside the task, until the task has taken it over. */
    private @Nullable AsyncIterator<R> unread;

    private volatile boolean isCancelled;
    private volatile boolean isClosed;

    Reply(StreamObserver<R> out) {
        this.out = requireNonNull(out, "out");
    }

    /**
     * The context for a call that the running task makes. gRPC fails a call at once in a context that has been
     * cancelled, which would cut the cleanup of a cancelled handler. That gets the values without the cancel and the
     * deadline.
     */
    static Context contextForCall() {
        Context current = Context.current();
        Reply<?> reply = CURRENT.get();
        boolean isCleanup = reply != null && reply.isCancelled && (current.isCancelled() || current == reply.context);
        return isCleanup ? current.fork() : current;
    }

    /** Must be called before the handler starts. */
    <Q> Incoming<Q> requests() {
        Incoming<Q> incoming;
        if (out instanceof ServerCallStreamObserver<R> call) {
            call.disableAutoRequest();
            // A handler that leaves the requests still has its reply to send.
            incoming = new Incoming<>(call::request, () -> {});
        } else {
            incoming = new Incoming<>(count -> {}, () -> {});
        }
        requests = incoming;
        return incoming;
    }

    void sendOne(Callable<? extends Coroutine<R>> work) {
        start(() -> sendValueOf(work.call()));
    }

    void sendEach(AsyncIterator<R> items) {
        unread = items;
        sendEachOf(() -> items);
    }

    void sendEachOf(Callable<? extends AsyncIterator<R>> items) {
        if (out instanceof ServerCallStreamObserver<R> call) {
            responses.watch(call);
        }
        start(() -> responses.sendEach(items.call(), out));
    }

    private void start(Callable<Coroutine<Void>> sending) {
        if (out instanceof ServerCallStreamObserver<R> call) {
            call.setOnCancelHandler(this::cancel);
        }
        // The context hears first, and this listener is ahead of those of the handler's own calls. So the handler
        // gets a cancel, rather than their failures. The observer is for an interceptor that has forked the context.
        context.addListener(this, Runnable::run);
        launch.start(() -> serve(sending));
    }

    @Override
    public void cancelled(Context ignored) {
        cancel();
    }

    private void cancel() {
        if (!isClosed) {
            isCancelled = true;
            launch.cancel();
            responses.abandon();
        }
    }

    @Async
    private Coroutine<Void> serve(Callable<Coroutine<Void>> sending) {
        unread = null;
        if (Context.current() != context) {
            Adapters.enterContext(context::run);
        }
        try {
            await(sending.call());
        } catch (Throwable failure) {
            if (isCancelled && failure instanceof CancelledError cancel) {
                throw cancel;
            }
            fail(failure);
            return done();
        }
        if (!isCancelled) {
            close(null);
        }
        return done();
    }

    @Async
    private Coroutine<Void> sendValueOf(Coroutine<R> work) {
        R response = await(work);
        if (!isCancelled) {
            out.onNext(requireNonNull(response, "The reply is null, which gRPC can't send. Throw a status instead."));
        }
        return done();
    }

    private void fail(Throwable failure) {
        boolean isStatus = Failures.isStatus(failure);
        if (isStatus || (isCancelled && failure instanceof CancellationException)) {
            // Later failures, as of a gather's other children, would be lost with it.
            for (Throwable later : failure.getSuppressed()) {
                if (!Failures.isStatus(later)) {
                    Failures.report("A gRPC handler failed while it was throwing a status", later, currentTask());
                }
            }
        } else {
            Failures.report("A gRPC handler failed", failure, currentTask());
        }
        if (!isCancelled) {
            close(isStatus ? failure : Status.UNKNOWN.asRuntimeException());
        }
    }

    private void close(@Nullable Throwable status) {
        isClosed = true;
        try {
            if (status == null) {
                out.onCompleted();
            } else {
                out.onError(status);
            }
        } catch (RuntimeException refused) {
            // An interceptor that closes the call itself also cancels the handler.
            if (!isCancelled) {
                throw refused;
            }
        }
    }

    private void ended(Outcome<Void> outcome) {
        context.removeListener(this);
        if (requests != null) {
            // For a task that the handler has left reading them.
            requests.end(new CancellationException("The call has ended"));
        }
        if (unread != null) {
            new Launch<Void>(Reply::reportFailure).start(unread::stop);
        }
        if (!isClosed) {
            context.run(() -> close(reasonForNoReply().asRuntimeException()));
        }
        reportFailure(outcome);
    }

    /**
     * Mostly nobody hears it. But an interceptor may have cancelled a context of its own, or the task's loop may have
     * ended.
     */
    private Status reasonForNoReply() {
        Status ofContext = Contexts.statusFromCancelled(context);
        return ofContext != null ? ofContext : isCancelled ? Status.CANCELLED : Status.UNAVAILABLE;
    }

    private static void reportFailure(Outcome<Void> outcome) {
        if (outcome instanceof Outcome.Failure<Void> failure
                && !(failure.exception() instanceof CancellationException)) {
            Failures.report("Ending a gRPC call failed", failure.exception(), null);
        }
    }
}
