package dev.fermata.demo.raft;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.getEventLoop;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.demo.raft.Message.Ack;
import dev.fermata.demo.raft.Message.Append;
import dev.fermata.demo.raft.Message.Elect;
import dev.fermata.demo.raft.Message.FromPeer;
import dev.fermata.demo.raft.Message.Put;
import dev.fermata.demo.raft.Message.Vote;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One member of a Raft cluster, from a start to a crash. It is one task, so nothing changes while it awaits its disk. It has no
 * flow control: a follower that is always slower than the heartbeat stays safe, but falls ever further behind.
 */
final class Node {
    private static final Duration HEARTBEAT = Duration.ofMillis(100);
    private static final int SHORTEST_PATIENCE_MS = 300;
    private static final int LONGEST_PATIENCE_MS = 10_000;
    private static final int MAX_BATCH = 4;

    private sealed interface Role {}

    private record Follower() implements Role {}

    private record Candidate(Set<String> voters) implements Role {}

    private record Leader(Followers followers) implements Role {}

    private final String name;
    private final List<String> peers;
    private final Disk disk;
    private final VotingRule votingRule;
    private final Random random;
    private final Consumer<String> log;
    private State state;
    private Role role = new Follower();
    private int committed;
    private int patienceMs = SHORTEST_PATIENCE_MS;
    private Duration deadline = Duration.ZERO;

    Node(String name, List<String> peers, Disk disk, VotingRule votingRule, Random random, Consumer<String> log) {
        this.name = name;
        this.peers = List.copyOf(peers);
        this.disk = disk;
        this.votingRule = votingRule;
        this.random = random;
        this.log = log;
        state = disk.read();
    }

    boolean isLeader() {
        return role instanceof Leader;
    }

    State state() {
        return state;
    }

    List<Entry> committed() {
        return state.log().subList(0, committed);
    }

    /** Runs until it is cancelled. */
    @Async
    Coroutine<Void> run() throws IOException {
        try (Wire wire = await(Wire.open(name))) {
            postponeElection();
            while (true) {
                Message message = await(wire.receive(deadline)).orElse(null);
                if (message instanceof FromPeer fromPeer && peers.contains(fromPeer.from())) {
                    await(handle(wire, fromPeer));
                } else if (message instanceof Put put && role instanceof Leader leader) {
                    await(propose(wire, leader, put.command()));
                }
                if (getEventLoop().time().compareTo(deadline) >= 0) {
                    await(role instanceof Leader leader ? replicate(wire, leader) : campaign(wire));
                }
            }
        }
    }

    @Async
    private Coroutine<Void> handle(Wire wire, FromPeer message) throws IOException {
        if (message.term() > state.term()) {
            if (isLeader()) {
                log.accept(name + " steps down");
                postponeElection();
            }
            role = new Follower();
            await(save(state.inTerm(message.term())));
        }
        boolean current = message.term() == state.term();
        if (message instanceof Elect request) {
            boolean granted = current && votingRule.allows(state, request);
            if (granted) {
                await(save(state.votingFor(request.from())));
                log.accept(name + " votes for " + request.from() + " in term " + state.term());
                postponeElection();
            }
            await(wire.send(request.from(), new Vote(name, state.term(), granted)));
        } else if (message instanceof Append append) {
            await(current ? follow(wire, append) : wire.send(append.from(), new Ack(name, state.term(), false, 0)));
        } else if (current && message instanceof Vote vote && vote.granted() && role instanceof Candidate candidate) {
            candidate.voters().add(vote.from());
            if (isMajority(candidate.voters().size())) {
                await(lead(wire));
            }
        } else if (current && message instanceof Ack ack && role instanceof Leader leader) {
            leader.followers().heard(ack);
            commitWhatMostHave(leader);
        }
        return done();
    }

    @Async
    private Coroutine<Void> campaign(Wire wire) throws IOException {
        await(save(state.inTerm(state.term() + 1).votingFor(name)));
        log.accept(name + " votes for " + name + " in term " + state.term() + ", as a candidate");
        role = new Candidate(new HashSet<>(Set.of(name)));
        // Among nodes that are slower than its patience, each election would spoil the one before.
        patienceMs = Math.min(2 * patienceMs, LONGEST_PATIENCE_MS);
        postponeElection();
        for (String peer : peers) {
            await(wire.send(peer, new Elect(name, state.term(), state.end())));
        }
        return done();
    }

    @Async
    private Coroutine<Void> lead(Wire wire) throws IOException {
        Leader leader = new Leader(new Followers(peers, state.log().size()));
        role = leader;
        log.accept(name + " leads term " + state.term() + " with " + state.log());
        // Entries of earlier terms are only committed along with one of its own.
        return propose(wire, leader, "noop");
    }

    @Async
    private Coroutine<Void> propose(Wire wire, Leader leader, String command) throws IOException {
        await(save(state.withEntries(state.log().size(), List.of(new Entry(command, state.term())))));
        return replicate(wire, leader);
    }

    @Async
    private Coroutine<Void> replicate(Wire wire, Leader leader) throws IOException {
        deadline = getEventLoop().time().plus(HEARTBEAT);
        for (String peer : peers) {
            int from = leader.followers().next(peer);
            List<Entry> entries = state.log()
                    .subList(from, Math.min(from + MAX_BATCH, state.log().size()));
            await(wire.send(peer, new Append(name, state.term(), state.after(from), committed, entries)));
        }
        return done();
    }

    @Async
    private Coroutine<Void> follow(Wire wire, Append append) throws IOException {
        role = new Follower();
        postponeElection();
        if (!state.has(append.after())) {
            int retry = state.retryBefore(append.after());
            return wire.send(append.from(), new Ack(name, state.term(), false, retry));
        }
        await(save(state.withEntries(append.after().length(), append.entries())));
        // What lies beyond this append may still be a deposed leader's.
        int matched = append.after().length() + append.entries().size();
        commit(Math.min(append.committed(), matched));
        return wire.send(append.from(), new Ack(name, state.term(), true, matched));
    }

    /** A majority isn't enough for an entry of an earlier term, which a later leader could still replace. */
    private void commitWhatMostHave(Leader leader) {
        for (int length = state.log().size(); length > committed; length--) {
            if (state.after(length).term() == state.term()
                    && isMajority(1 + leader.followers().countHaving(length))) {
                log.accept(name + " commits " + state.log().subList(committed, length));
                commit(length);
            }
        }
    }

    private void commit(int length) {
        if (length > committed) {
            committed = length;
            patienceMs = Math.max(patienceMs / 2, SHORTEST_PATIENCE_MS);
        }
    }

    @Async
    private Coroutine<Void> save(State changed) {
        if (!changed.equals(state)) {
            await(disk.write(changed));
            state = changed;
        }
        return done();
    }

    private boolean isMajority(long nodes) {
        return 2 * nodes > peers.size() + 1;
    }

    private void postponeElection() {
        deadline = getEventLoop().time().plusMillis(random.nextInt(patienceMs, 2 * patienceMs));
    }
}
