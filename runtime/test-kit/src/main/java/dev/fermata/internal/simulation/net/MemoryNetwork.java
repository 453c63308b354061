package dev.fermata.internal.simulation.net;

import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.io.IoResource;
import dev.fermata.internal.net.Listener;
import dev.fermata.internal.net.Network;
import dev.fermata.internal.net.Transport;
import dev.fermata.internal.net.UdpSocket;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.simulation.Answers;
import dev.fermata.internal.simulation.Dice;
import dev.fermata.internal.simulation.Story;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The hosts of one run, their names and their sockets. */
public final class MemoryNetwork implements Network {
    static final InetAddress LOOPBACK = address("localhost", 0x7F00_0001);

    private static final InetAddress ANY = address("0.0.0.0", 0);
    private static final int FIRST_ADDRESS = 0x0A00_0001;
    private static final TaskLocal<Machine> HERE = new TaskLocal<>();

    final Scheduler scheduler;
    final Links links;
    private final Answers answers;

    private final Machine test = new Machine(Machine.TEST, address(Machine.TEST, FIRST_ADDRESS));

    /** The latest life of each host, by its name and by its address as text. */
    private final Map<String, Machine> machines = new HashMap<>();

    private final Set<String> partitioned = new LinkedHashSet<>();
    private int addresses = 1;

    public MemoryNetwork(Scheduler scheduler, Dice dice, Story story, Answers answers) {
        this.answers = answers;
        this.scheduler = scheduler;

        links = new Links(scheduler.clock(), dice, story);
        register(test);
    }

    /** With a name, so that nothing ever asks the real network for one. */
    private static InetAddress address(String name, int number) {
        try {
            return InetAddress.getByAddress(
                    name, ByteBuffer.allocate(4).putInt(number).array());
        } catch (UnknownHostException e) {
            throw new AssertionError("Four bytes are an address", e);
        }
    }

    private void register(Machine machine) {
        machines.put(machine.name, machine);
        machines.put(machine.address.getHostAddress(), machine);
    }

    public Machine machineOf(Fiber task) {
        return Locals.get(task, HERE) instanceof Machine machine ? machine : test;
    }

    private Machine here() throws SocketException {
        Machine machine = machineOf(Fibers.current());
        if (machine.hasCrashed()) {
            throw new SocketException("The host " + machine.name + " has crashed");
        }
        return machine;
    }

    public <T extends @Nullable Object> Task<T> start(String name, Coroutine<T> main) {
        Machine machine = machines.get(name);
        if (name.equals(Machine.TEST) || special(name) != null) {
            throw new IllegalArgumentException("The name \"" + name + "\" is taken. Give the host another.");
        } else if (machine == null || machine.hasCrashed()) {
            machine = new Machine(name, machine == null ? address(name, FIRST_ADDRESS + addresses++) : machine.address);
            register(machine);
        } else if (machine.main != null && !machine.main.isDone()) {
            throw new IllegalStateException("The host " + name + " is running. Crash it before you start it again.");
        }
        Task<T> task = Tasks.start(scheduler, main, Locals.captureWith(HERE, machine));
        machine.main = task;
        return task.named(name);
    }

    public void crash(String name) {
        Machine machine = machines.get(name);
        if (machine == null || machine.equals(test)) {
            throw new IllegalArgumentException("Only a host that world.host has started can crash, not " + name);
        }
        machine.crash();
    }

    public void partition(String a, String b) {
        if (a.equals(b)) {
            throw new IllegalArgumentException("A partition needs two hosts, and both are " + a);
        }
        links.partition(a, b);
        Collections.addAll(partitioned, a, b);
    }

    /** A partition may come before its host's start, so a misspelt name shows only at the end. */
    public Optional<String> unknownPartitionedHost() {
        return partitioned.stream().filter(name -> !machines.containsKey(name)).findFirst();
    }

    public void heal() {
        links.heal();
    }

    public long nextEvent() {
        return links.nextEvent();
    }

    public void deliverDue() {
        links.deliverDue();
    }

    private static @Nullable InetAddress special(String host) {
        if (host.equals("0.0.0.0") || host.equals("::")) {
            return ANY;
        }
        return host.equals("localhost") || host.equals("::1") || host.startsWith("127.") ? LOOPBACK : null;
    }

    @Override
    public Coroutine<List<InetSocketAddress>> lookUp(InetSocketAddress unresolved) throws UnknownHostException {
        String host = unresolved.getHostString();
        Machine machine = machines.get(host);
        InetAddress address = machine != null ? machine.address : special(host);
        if (address == null) {
            throw new UnknownHostException(host + ": the simulation has no such host. Start it with world.host(...).");
        }
        return result(List.of(new InetSocketAddress(address, unresolved.getPort())));
    }

    /** The machine that has the address now, as the sender sees it; null if none does. */
    @Nullable
    Machine find(Machine sender, SocketAddress target) {
        return target instanceof InetSocketAddress inet && !Machine.isLoopback(inet)
                ? machines.get(inet.getAddress().getHostAddress())
                : sender;
    }

    @Override
    public Coroutine<Transport> connect(SocketAddress address) throws IOException {
        return MemoryTransport.connect(this, here(), address);
    }

    @Override
    public Listener listen(SocketAddress address) throws IOException {
        return MemoryListener.open(this, here(), address);
    }

    @Override
    public UdpSocket bind(InetSocketAddress address) throws IOException {
        Machine machine = here();
        return new MemoryUdpSocket(this, machine, machine.claim(address, machine.mailboxes));
    }

    @Override
    public Coroutine<Void> pace() {
        return answers.delaysNext() ? sleep(0) : IoResource.paceOn(scheduler);
    }

    /** Makes a callback run on the host that is registering it, and not after that has crashed. */
    public Runnable bind(Runnable callback) {
        if (!(Locals.get(HERE) instanceof Machine machine)) {
            return callback;
        }
        return () -> {
            if (!machine.hasCrashed()) {
                Locals.runWith(HERE, machine, callback);
            }
        };
    }
}
