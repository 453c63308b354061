package dev.fermata.internal.simulation.net;

import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.simulation.Dice;
import dev.fermata.internal.simulation.Story;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What lies between the hosts: delays, partitions and bad luck. Each run has weather of its own, so some are calm and some wild. */
final class Links {
    private static final int MILLI = 1_000_000;
    private static final int[] LONGEST_DELAYS = {2, 10, 10, 100, 990};
    private static final int[] PERCENTAGES = {0, 5, 20, 50};

    /** The most that {@link #carry} may add to a delay. */
    static final int MAX_LAG = 9;

    /** A delay that a story mentions. */
    private static final int LONG_DELAY = 100;

    private record Packet(String from, String to, boolean reliable, int lag, Runnable arrive) {}

    private record Weather(Random random, int longestDelay, int splitPercent, int dropPercent, int repeatPercent) {}

    private record Event(long time, long number, Packet packet) {}

    final Story story;
    private final Clock clock;
    private final Dice dice;
    private @Nullable Weather weather;
    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::number));
    private final Set<List<String>> partitions = new HashSet<>();
    private final List<Packet> heldBack = new ArrayList<>();

    private long sent;

    Links(Clock clock, Dice dice, Story story) {
        this.clock = clock;
        this.dice = dice;
        this.story = story;
    }

    /** It is picked at the first packet, so that a run without one depends on no random number. */
    private Weather weather() {
        if (weather == null) {
            Random random = dice.streamOf(Dice.Kind.NETWORK);
            weather = new Weather(
                    random,
                    LONGEST_DELAYS[random.nextInt(LONGEST_DELAYS.length)],
                    PERCENTAGES[random.nextInt(PERCENTAGES.length)],
                    PERCENTAGES[random.nextInt(PERCENTAGES.length - 1)],
                    PERCENTAGES[random.nextInt(PERCENTAGES.length - 1)]);
        }
        return weather;
    }

    /** Has something arrive in under a second. A partition holds it back. */
    void carry(String from, String to, Runnable arrive) {
        carry(from, to, 0, arrive);
    }

    void carry(String from, String to, int lagMillis, Runnable arrive) {
        send(new Packet(from, to, true, lagMillis, arrive));
    }

    /** Has a datagram arrive once, twice or never. */
    void carryDatagram(String from, String to, Runnable arrive) {
        Packet packet = new Packet(from, to, false, 0, arrive);
        if (isCut(packet)) {
            return;
        } else if (happens(weather().dropPercent)) {
            story.fault(() -> "drop a datagram from " + from + " to " + to);
            return;
        }
        send(packet);
        if (happens(weather().repeatPercent)) {
            story.fault(() -> "repeat a datagram from " + from + " to " + to);
            send(packet);
        }
    }

    /** Returns how many of the bytes go in the next segment. */
    int split(String from, String to, int bytes) {
        int first = 1 + (int) (weather().random.nextDouble() * (bytes - 1));
        if (bytes < 2 || !happens(weather().splitPercent)) {
            return bytes;
        }
        story.fault(() -> "split " + bytes + " bytes from " + from + " to " + to + " after " + first);
        return first;
    }

    /** Whether a crash takes with it what its host had yet to deliver. */
    boolean losesUndelivered(String from, String to) {
        boolean loses = happens(50);
        if (loses) {
            story.fault(() -> "lose the bytes on their way from " + from + " to " + to);
        }
        return loses;
    }

    private boolean happens(int percent) {
        return weather().random.nextInt(100) < percent && dice.allows(Dice.Kind.NETWORK);
    }

    /** Whole milliseconds, so that arrivals tie with each other and with timers. */
    private void send(Packet packet) {
        int picked = weather().random.nextBoolean() ? 1 + weather().random.nextInt(weather().longestDelay) : 1;
        int delay = picked > 1 && dice.allows(Dice.Kind.NETWORK) ? picked : 1;
        if (delay >= LONG_DELAY) {
            story.fault(() -> "delay a packet from " + packet.from + " to " + packet.to + " by " + delay + " ms");
        }
        events.add(new Event(clock.now() + (long) (delay + packet.lag) * MILLI, sent++, packet));
    }

    private boolean isCut(Packet packet) {
        return !partitions.isEmpty() && partitions.contains(List.of(packet.from, packet.to));
    }

    long nextEvent() {
        return events.isEmpty() ? Nanos.FOREVER : events.element().time;
    }

    void deliverDue() {
        while (nextEvent() <= clock.now()) {
            Packet packet = events.remove().packet;
            if (!isCut(packet)) {
                packet.arrive.run();
            } else if (packet.reliable) {
                heldBack.add(packet);
            }
        }
    }

    void partition(String a, String b) {
        partitions.add(List.of(a, b));
        partitions.add(List.of(b, a));
    }

    void heal() {
        partitions.clear();
        heldBack.forEach(this::send);
        heldBack.clear();
    }
}
