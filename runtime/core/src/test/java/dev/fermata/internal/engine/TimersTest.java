package dev.fermata.internal.engine;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TimersTest {
    private final Timers timers = new Timers();

    private static final class Timer extends Job {
        final long deadline;

        Timer(long deadline) {
            this.deadline = deadline;
        }

        @Override
        void run() {}
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void agreesWithAStableSortAfterRandomAddsAndRemovals(long seed) {
        Random random = new Random(seed);
        List<Timer> expected = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            if (expected.isEmpty() || random.nextInt(3) > 0) {
                Timer timer = new Timer(random.nextInt(50));
                expected.add(timer);
                timers.add(timer, timer.deadline);
            } else {
                timers.remove(expected.remove(random.nextInt(expected.size())));
            }
        }
        expected.sort(Comparator.comparingLong(timer -> timer.deadline));

        for (Timer timer : expected) {
            assertThat(timers.firstDeadline()).isEqualTo(timer.deadline);
            assertThat(timers.removeFirst()).isSameInstanceAs(timer);
        }
        assertThat(timers.firstDeadline()).isEqualTo(Nanos.FOREVER);
    }

    /** Time goes on, so timers move between joining the line and overtaking it. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 20})
    void firesInOrderWhileTimersComeAndGo(int lengths) {
        Random random = new Random(lengths);
        List<Timer> waiting = new ArrayList<>();
        long now = 0;
        for (int i = 0; i < 100_000; i++) {
            int roll = random.nextInt(20);
            if (waiting.isEmpty() || roll < 10) {
                Timer timer = new Timer(now + random.nextInt(lengths));
                waiting.add(timer);
                timers.add(timer, timer.deadline);
            } else if (roll < 15) {
                timers.remove(waiting.remove(random.nextInt(waiting.size())));
            } else {
                Timer first = waiting.stream()
                        .reduce((best, later) -> later.deadline < best.deadline ? later : best)
                        .orElseThrow();
                assertThat(timers.firstDeadline()).isEqualTo(first.deadline);
                assertThat(timers.removeFirst()).isSameInstanceAs(first);
                waiting.remove(first);
                now = first.deadline;
            }
        }
    }

    @Test
    void removingATimerTwiceLeavesTheOthers() {
        Timer removed = new Timer(1);
        Timer kept = new Timer(2);
        timers.add(removed, removed.deadline);
        timers.add(kept, kept.deadline);

        timers.remove(removed);
        timers.remove(removed);

        assertThat(timers.removeFirst()).isSameInstanceAs(kept);
    }
}
