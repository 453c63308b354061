package dev.fermata.test.bugs;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitAny;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Datagram;
import dev.fermata.net.Handler;
import dev.fermata.net.Tcp;
import dev.fermata.net.Udp;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Bugs that need the network's bad luck. */
public final class NetworkBugs extends Bugs {
    private final List<String> stored = new ArrayList<>();

    @Async
    private Coroutine<Connection> connectTo(Handler handler) throws IOException {
        world.host("server", Tcp.listen("server", 80, handler));
        await(sleepMs(1));
        return Tcp.connect("server", 80);
    }

    @Async
    private Coroutine<Void> storeAndAnswer(Connection peer) {
        try {
            for (String line = await(peer.readLine()); line != null; line = await(peer.readLine())) {
                stored.add(line);
                await(peer.write(line + "\n"));
            }
        } catch (IOException left) {
            // A client may leave at any time.
        }
        return done();
    }

    @Async
    public Coroutine<Void> shortRead() throws IOException {
        Connection server = await(connectTo(peer -> peer.write("12345678")));
        check(await(fixed ? server.readExactly(8) : server.read(8)).length == 8, "half a header");
        return done();
    }

    @Async
    public Coroutine<Void> joinedMessages() throws IOException {
        Connection server = await(connectTo(peer -> async(() -> {
            await(peer.write("a"));
            await(sleepMs(50));
            await(peer.write("b"));
        })));
        check(await(server.read(fixed ? 1 : 99)).length == 1, "two messages as one");
        return done();
    }

    /** The timeout, then the next request, then the first answer. */
    @Async
    public Coroutine<Void> lateAnswerTakenForTheNext() throws IOException {
        Connection server = await(connectTo(this::storeAndAnswer));
        for (String request : List.of("1", "2")) {
            await(server.write(request + "\n"));
            try {
                String answer;
                do {
                    answer = await(waitForMs(server.readLine(), 300));
                } while (fixed && !answer.equals(request));
                check(answer.equals(request), "another request's answer");
            } catch (TimeoutError e) {
                // On to the next.
            }
        }
        return done();
    }

    @Async
    public Coroutine<Void> retriedAcrossAPartition() throws IOException {
        Connection server = await(connectTo(this::storeAndAnswer));
        createTask(after(sleepMs(world.random().nextInt(50)), async(() -> world.partition("test", "server"))));
        createTask(after(sleep(30), async(() -> world.heal())));
        await(sleepMs(10));
        await(server.write("order\n"));
        if (!await(waitAny(List.of(createTask(server.readLine())), Duration.ofSeconds(20)))
                        .pending()
                        .isEmpty()
                && !fixed) {
            await(server.write("order\n"));
        }
        await(sleep(60));
        check(stored.size() == 1, "ordered twice");
        return done();
    }

    /** The answer, then the crash, then the write to disk that never comes. */
    @Async
    public Coroutine<Void> acknowledgedBeforeItIsSafe() throws IOException {
        Coroutine<Void> save = after(sleepMs(5), async(() -> {
            stored.add("saved");
        }));
        Connection server = await(connectTo(peer -> async(() -> {
            await(fixed ? after(save, peer.write("ok\n")) : after(peer.write("ok\n"), save));
        })));
        await(server.readLine());
        await(sleepMs(world.random().nextInt(20)));
        world.crash("server");
        check(!stored.isEmpty(), "an acknowledged write is gone");
        return done();
    }

    /** Returns the bytes that arrive, of one datagram for each number up to the last. */
    @Async
    private Coroutine<List<Byte>> received(int last) throws IOException {
        List<Byte> got = new ArrayList<>();
        try (Udp udp = await(Udp.bind("test", 9))) {
            Task<Void> receiving = createTask(async(() -> {
                while (true) {
                    got.add(await(udp.receive()).data()[0]);
                }
            }));
            for (byte number = 1; number <= last; number++) {
                await(udp.send(new byte[] {number}, "test", 9));
                await(sleepMs(20));
            }
            await(sleep(1));
            receiving.cancel();
        }
        return result(got);
    }

    @Async
    public Coroutine<Void> repeatedDatagram() throws IOException {
        List<Byte> got = await(received(1));
        check((fixed ? Set.copyOf(got).size() : got.size()) <= 1, "counted twice");
        return done();
    }

    @Async
    public Coroutine<Void> olderDatagramWins() throws IOException {
        byte state = 0;
        for (byte version : await(received(2))) {
            byte next = fixed ? (byte) Math.max(state, version) : version;
            check(next >= state, "went back in time");
            state = next;
        }
        return done();
    }

    @Async
    public Coroutine<Void> droppedDatagram() throws IOException {
        try (Udp udp = await(Udp.bind("test", 9))) {
            Task<Datagram> receiving = createTask(udp.receive());
            do {
                await(udp.send(new byte[1], "test", 9));
                await(sleep(1));
            } while (fixed && !receiving.isDone());
            await(receiving);
        }
        return done();
    }
}
