package dev.fermata.net;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Relay;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket that gives each connection to its {@link Handler}, in a task of its own. A failed handler or accept
 * goes to the loop's exception handler, and the server goes on.
 */
public final class Server implements AutoCloseable {
    /** The system lowers this to its own limit. */
    private static final int BACKLOG = 65_535;

    /** A failed accept, as when descriptors run out, would fail again at once. */
    private static final long RETRY_MILLIS = 100;

    private final Endpoint endpoint;
    private final ServerSocketChannel channel;
    private final Handler handler;
    private final int port;

    /** The accepting task and the handlers' tasks that have yet to end. */
    private final Map<Part, Completion> tasks = new LinkedHashMap<>();

    private final WaitList servers = new WaitList();
    private final Task<Void> accepting;

    private Server(Endpoint endpoint, ServerSocketChannel channel, Handler handler) {
        this.endpoint = endpoint;
        this.channel = channel;
        this.handler = handler;
        port = channel.socket().getLocalPort();
        accepting = start(new Accept()).named("accept on port " + port);
    }

    static Server start(Sockets sockets, InetSocketAddress address, Handler handler) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        Endpoint endpoint = new Endpoint(sockets, channel);
        try {
            channel.bind(address, BACKLOG);
        } catch (IOException | RuntimeException e) {
            endpoint.close();
            throw e;
        }
        return new Server(endpoint, channel, handler);
    }

    /** The port that it listens on. */
    public int port() {
        return port;
    }

    /** Stops accepting and frees the port. The handlers go on. */
    @Override
    public void close() {
        if (endpoint.isOpen()) {
            endpoint.close();
            accepting.cancel();
            // The system keeps listening until the selector has let go of the channel.
            endpoint.sockets.idle(0);
        }
    }

    /**
     * Waits until the server is closed and its handlers have ended. Cancelling this closes it, and cancels and awaits
     * the handlers.
     */
    public Coroutine<Void> serveForever() {
        return new ServeForever();
    }

    private Task<Void> start(Part part) {
        Task<Void> task = Asyncio.createTask(part);
        tasks.put(part, task);
        return task;
    }

    /** The root of one of the server's tasks. */
    private abstract class Part extends Coroutine<Void> {
        /** Called however the task ends, even if it never started. */
        @Override
        protected void ended() {
            tasks.remove(this);
            if (tasks.isEmpty()) {
                servers.wakeAll();
            }
        }
    }

    private final class Accept extends Part {
        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            takeOutcome();
            try {
                while (!endpoint.hasUsedItsTurn()) {
                    SocketChannel accepted = channel.accept();
                    if (accepted == null) {
                        suspendOn(endpoint.whenReady(SelectionKey.OP_ACCEPT));
                        return null;
                    }
                    start(new Serve(new Connection(new Endpoint(endpoint.sockets, accepted))));
                }
                suspendForATurn();
            } catch (IOException e) {
                Scheduler.of(fiber).host().report("The server on port " + port + " could not accept", e, fiber);
                suspendsFor(Asyncio.sleepMs(RETRY_MILLIS));
            }
            return null;
        }

        @Override
        protected void ended() {
            close();
            super.ended();
        }
    }

    private final class Serve extends Part {
        private final Connection connection;

        Serve(Connection connection) {
            this.connection = connection;
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            return state == 0 && suspendsFor(handler.handle(connection)) ? null : takeOutcome();
        }

        @Override
        protected void ended() {
            connection.close();
            super.ended();
        }
    }

    private final class ServeForever extends Coroutine<Void> {
        private boolean cancelled;

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            takeOutcome();
            endpoint.sockets.scheduler.checkThread();
            if (tasks.isEmpty()) {
                if (cancelled) {
                    throw Scheduler.of(fiber).newCancellation();
                }
                return null;
            }
            if (cancelled) {
                close();
                tasks.values().forEach(Completions::cancel);
            }
            suspendOn(servers.add(new Relay() {
                @Override
                protected boolean abort() {
                    cancelled = true;
                    close();
                    return false;
                }

                @Override
                protected List<Completion> dependencies() {
                    return List.copyOf(tasks.values());
                }
            }));
            return null;
        }

        @Override
        protected Frame cleanupIfNeverStarted() {
            cancelled = true;
            return this;
        }
    }
}
