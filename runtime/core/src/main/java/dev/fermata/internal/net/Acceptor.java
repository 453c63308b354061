package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.CancelRelay;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Sleep;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is behind a {@code Server}: a task that accepts at each address, and a task for each connection. */
public final class Acceptor {
    /** A failed accept, as when descriptors run out, would fail again at once. It is worked out now, since loading a class may need a descriptor too. */
    private static final long RETRY_NANOS = Nanos.ofMillis(100);

    public final List<SocketAddress> addresses;

    /** Its port or path, for messages. */
    final String where;

    private final Scheduler home;
    private final List<Listener> listeners;
    private final Service service;

    /** Null if the handlers run on the listener's own loop. */
    private final @Nullable GroupService spreader;

    /** Set at once by a close from another thread, which the listener's loop only hears of between two turns. */
    private volatile boolean closing;

    private boolean closed;

    /** The accepting tasks and the handlers' tasks that have yet to end. */
    private final Set<Completion> tasks = new LinkedHashSet<>();

    private final WaitList servers = new WaitList();
    private final List<Task<Void>> accepting = new ArrayList<>();

    private Acceptor(List<Listener> listeners, Service service, @Nullable GroupService spreader) {
        this.listeners = listeners;
        this.service = service;
        this.spreader = spreader;
        home = Scheduler.of(Fibers.current());
        addresses = listeners.stream().map(Listener::address).toList();
        where = addresses.get(0) instanceof InetSocketAddress inet ? "port " + inet.getPort() : "" + addresses.get(0);
        for (Listener listener : listeners) {
            accepting.add(start(accept(listener), this::close).named("accept on " + where));
        }
    }

    @Async
    public static Coroutine<Acceptor> listen(SocketAddress address, Service service, @Nullable LoopGroup group)
            throws IOException {
        GroupService spreader = group == null ? null : new GroupService(group, service);
        return result(new Acceptor(await(Addresses.listen(address)), service, spreader));
    }

    @Async
    private Coroutine<Void> accept(Listener listener) {
        while (true) {
            try {
                await(listener.pace());
                if (closing) {
                    return done();
                }
                Listener.Arrival arrival = listener.accept();
                if (arrival == null) {
                    await(listener.whenReadable());
                } else {
                    start(
                            spreader == null ? service.takeAndServe(arrival) : spreader.serve(arrival, this),
                            arrival::closeUnlessTaken);
                }
            } catch (IOException | OutOfMemoryError e) {
                Fibers.report(Fibers.current(), "The server on " + where + " could not accept", e);
                await(new Sleep(RETRY_NANOS));
            }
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
    public void close() {
        if (spreader == null) {
            closeHere();
        } else {
            closing = true;
            // A loop that refuses this has ended, which closes its sockets.
            home.runOnLoop(this::closeHere);
        }
    }

    private void closeHere() {
        home.checkThread();
        if (!closed) {
            closed = true;
            accepting.forEach(Task::cancel);
            listeners.forEach(Listener::close);
        }
    }

    public Coroutine<Void> serveForever() {
        return new Operation<>() {
            @Async
            @Override
            protected Coroutine<Void> run() {
                if (spreader != null && home != Scheduler.running()) {
                    return home.hasEnded() ? done() : LoopCore.of(home).loop.call(serveForever());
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
    private final class Serving extends CancelRelay {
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
            return "the server on " + where + " to end";
        }
    }
}
