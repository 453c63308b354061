package dev.fermata.internal.simulation.net;

import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.io.IoResource;
import java.io.IOException;
import java.net.SocketException;

/** What all the sockets of a machine have in common. */
abstract class MemorySocket implements IoResource {
    final MemoryNetwork network;
    final Machine machine;
    final WaitList readers = new WaitList();
    final WaitList writers = new WaitList();
    boolean closed;

    MemorySocket(MemoryNetwork network, Machine machine) {
        this.network = network;
        this.machine = machine;
        machine.sockets.add(this);
    }

    /** Called once, as it closes or its machine crashes. */
    abstract void release(boolean crashed);

    /** What a reader waits for. */
    abstract String awaitedInput();

    @Override
    public final void checkUsable() throws IOException {
        network.scheduler.checkThread();
        if (closed) {
            throw new SocketException("The socket is closed");
        }
    }

    @Override
    public final Coroutine<Void> pace() {
        return network.pace();
    }

    public Coroutine<Void> whenReadable() {
        return park(readers.add(new Waiter() {
            @Override
            public String describe() {
                return awaitedInput();
            }
        }));
    }

    public final Coroutine<Void> whenWritable() {
        return park(writers.add(Waiter.of("its peer to read")));
    }

    public final void wakeWaiters() {
        readers.wakeAll();
        writers.wakeAll();
    }

    @Override
    public final void close() {
        network.scheduler.checkThread();
        end(false);
    }

    final void crash() {
        end(true);
    }

    private void end(boolean crashed) {
        if (!closed) {
            closed = true;
            machine.sockets.remove(this);
            release(crashed);
            wakeWaiters();
        }
    }
}
