package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.internal.library.Park.park;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Relay;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.library.Failures;
import dev.fermata.internal.library.LoopHost;
import dev.fermata.internal.library.Operation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is behind a {@link Server}: a task that accepts, and a task for each connection. */
final class Acceptor {
    /** The system lowers this to its own limit. */
    private static final int BACKLOG = 65_535;

    /** A failed accept, as when descriptors run out, would fail again at once. */
    private static final long RETRY_MILLIS = 100;

    final int port;
    private final Endpoint endpoint;
    private final ServerSocketChannel channel;
    private final Handler handler;

    /** Null if the handlers run on the listener's own loop. */
    private final @Nullable Spreader spreader;

    /** Set at once by a close from another thread, which the listener's loop only hears of between two turns. */
    private volatile boolean closing;

    /** The accepting task and the handlers' tasks that have yet to end. */
    private final Set<Completion> tasks = new LinkedHashSet<>();

    private final WaitList servers = new WaitList();
    private final Task<Void> accepting;

    private Acceptor(Endpoint endpoint, ServerSocketChannel channel, Handler handler, @Nullable Spreader spreader) {
        this.endpoint = endpoint;
        this.channel = channel;
        this.handler = handler;
        this.spreader = spreader;
        port = channel.socket().getLocalPort();
        accepting = start(accept(), this::close).named("accept on port " + port);
    }

    @Async
    static Coroutine<Server> listen(InetSocketAddress unresolved, Handler handler, @Nullable LoopGroup group)
            throws IOException {
        Spreader spreader = group == null ? null : new Spreader(group, handler);
        Sockets sockets = Sockets.current();
        InetSocketAddress address = await(Names.resolve(unresolved)).get(0);
        await(sockets.pace());
        ServerSocketChannel channel = ServerSocketChannel.open();
        Endpoint endpoint = new Endpoint(sockets, channel);
        try {
            channel.bind(address, BACKLOG);
        } catch (IOException | RuntimeException e) {
            endpoint.close();
            throw e;
        }
        return result(new Server(new Acceptor(endpoint, channel, handler, spreader)));
    }

    @Async
    private Coroutine<Void> accept() {
        while (true) {
            try {
                await(endpoint.pace());
                if (closing) {
                    return done();
                }
                SocketChannel accepted = channel.accept();
                if (accepted == null) {
                    await(endpoint.whenReady(SelectionKey.OP_ACCEPT));
                } else if (spreader != null) {
                    Transit socket = new Transit(endpoint.sockets, accepted);
                    start(spreader.serve(socket, this), socket::closeUnlessTaken);
                } else {
                    Connection connection = new Connection(new Endpoint(endpoint.sockets, accepted));
                    start(serve(connection), connection::close);
                }
            } catch (IOException | OutOfMemoryError e) {
                Fibers.report(accepting, "The server on port " + port + " could not accept", e);
                await(sleepMs(RETRY_MILLIS));
            }
        }
    }

    @Async
    private Coroutine<Void> serve(Connection connection) {
        try {
            return handler.handle(connection);
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
    }

    /** The closing runs however the task ends, even if it never started. */
    private Task<Void> start(Coroutine<Void> work, Runnable close) {
        Task<Void> task = Asyncio.createTask(work);
        tasks.add(task);
        Completions.listen(task, new Waiter() {
            @Override
            protected void woken() {
                tasks.remove(task);
                if (tasks.isEmpty()) {
                    servers.wakeAll();
                }
                close.run();
            }
        });
        return task;
    }

    /** The handlers of a group's server run on other threads, and may close it as those of a plain one may. */
    void close() {
        if (spreader == null) {
            closeHere();
        } else {
            closing = true;
            // A loop that refuses this has ended, which closes its sockets.
            endpoint.sockets.scheduler.runOnLoop(this::closeHere);
        }
    }

    private void closeHere() {
        if (endpoint.isOpen()) {
            accepting.cancel();
            endpoint.close();
            // The system keeps listening until the selector has let go of the channel.
            endpoint.sockets.idle(0);
        }
    }

    Coroutine<Void> serveForever() {
        return new Operation<>() {
            @Async
            @Override
            protected Coroutine<Void> run() {
                Scheduler home = endpoint.sockets.scheduler;
                if (spreader != null && home != Scheduler.running()) {
                    return home.hasEnded() ? done() : LoopHost.of(home).loop.call(serveForever());
                }
                home.checkThread();
                Serving serving = new Serving();
                if (!tasks.isEmpty()) {
                    await(park(servers.add(serving)));
                }
                if (serving.cancelled) {
                    throw Failures.cancellation();
                }
                return done();
            }
        };
    }

    /** The wait for all the tasks. A cancel closes the server and goes on to them. */
    private final class Serving extends Relay {
        boolean cancelled;

        @Override
        protected boolean abort() {
            cancelled = true;
            close();
            return false;
        }

        @Override
        protected List<Completion> dependencies() {
            return List.copyOf(tasks);
        }

        @Override
        public String describe() {
            return "the server on port " + port + " to end";
        }
    }
}
