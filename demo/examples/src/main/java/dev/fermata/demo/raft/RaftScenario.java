package dev.fermata.demo.raft;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.demo.raft.Message.Put;
import dev.fermata.test.World;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A client writes to three nodes while they are cut off and crashed. */
final class RaftScenario {
    private static final List<String> HOSTS = List.of("a", "b", "c");
    private static final int ROUNDS = 10;
    private static final int SECONDS_TO_RECOVER = 120;

    private final World world;
    private final VotingRule votingRule;
    private final Map<String, Disk> disks = new LinkedHashMap<>();
    private final Map<String, Node> running = new LinkedHashMap<>();

    RaftScenario(World world, VotingRule votingRule) {
        this.world = world;
        this.votingRule = votingRule;
    }

    @Async
    Coroutine<Void> staysSafeUnderFaults() throws IOException {
        startStoppedHosts();
        Safety safety = new Safety(running, disks.values());
        world.always("a term has at most one leader", safety::eachTermHasOneLeader);
        world.always("committed entries never differ", safety::committedEntriesAgree);
        world.always("committed entries never vanish", safety::committedEntriesAreOnMostDisks);

        try (Wire client = await(Wire.open("test"))) {
            for (int round = 1; round <= ROUNDS; round++) {
                await(sleep(ofMillis(world.random().nextInt(600))));
                await(put(client, "x" + round));
                await(sleep(ofMillis(world.random().nextInt(30))));
                disturb();
            }
        }
        return done();
    }

    /** Raft only promises progress while its nodes answer well within an election's time, so keep pauses short for this. */
    @Async
    Coroutine<Void> recoversFromFaults() throws IOException {
        await(staysSafeUnderFaults());
        world.heal();
        startStoppedHosts();
        try (Wire client = await(Wire.open("test"))) {
            for (int seconds = 0; !allHaveCommitted("last"); seconds++) {
                if (seconds == SECONDS_TO_RECOVER) {
                    throw new AssertionError("The cluster didn't recover in " + seconds + " seconds");
                }
                await(put(client, "last"));
                await(sleep(ofSeconds(1)));
            }
        }
        return done();
    }

    /** The client doesn't know who leads. */
    @Async
    private Coroutine<Void> put(Wire client, String command) throws IOException {
        for (String host : HOSTS) {
            await(client.send(host, new Put(command)));
        }
        return done();
    }

    private void disturb() throws IOException {
        String host = HOSTS.get(world.random().nextInt(HOSTS.size()));
        List<String> others = peersOf(host);
        switch (world.random().nextInt(6)) {
            case 0 -> others.forEach(other -> world.partition(host, other));
            case 1 -> world.partition(others.get(0), others.get(1));
            case 2 -> crash(host);
            case 3 -> {
                crash(host);
                startStoppedHosts();
            }
            default -> {
                world.heal();
                startStoppedHosts();
            }
        }
    }

    private void crash(String host) {
        if (running.remove(host) != null) {
            world.crash(host);
        }
    }

    private void startStoppedHosts() throws IOException {
        for (String host : HOSTS) {
            if (!running.containsKey(host)) {
                Disk disk = disks.computeIfAbsent(host, name -> new SlowDisk(world.random()));
                Node node = new Node(host, peersOf(host), disk, votingRule, world.random(), world::note);
                world.note(host + " starts in term " + node.state().term() + " with "
                        + node.state().log());
                running.put(host, node);
                world.host(host, node.run());
            }
        }
    }

    private boolean allHaveCommitted(String command) {
        return running.values().stream()
                .allMatch(node -> node.committed().stream().map(Entry::command).anyMatch(command::equals));
    }

    private static List<String> peersOf(String host) {
        return HOSTS.stream().filter(other -> !other.equals(host)).toList();
    }
}
