package dev.fermata.internal.engine;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TimerHeapTest {
    private final TimerHeap heap = new TimerHeap();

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
                heap.add(timer, timer.deadline);
            } else {
                heap.remove(expected.remove(random.nextInt(expected.size())));
            }
        }
        expected.sort(Comparator.comparingLong(timer -> timer.deadline));

        for (Timer timer : expected) {
            assertThat(heap.firstDeadline()).isEqualTo(timer.deadline);
            assertThat(heap.removeFirst()).isSameInstanceAs(timer);
        }
        assertThat(heap.firstDeadline()).isEqualTo(Nanos.FOREVER);
    }

    @Test
    void removingATimerTwiceLeavesTheOthers() {
        Timer removed = new Timer(1);
        Timer kept = new Timer(2);
        heap.add(removed, removed.deadline);
        heap.add(kept, kept.deadline);

        heap.remove(removed);
        heap.remove(removed);

        assertThat(heap.removeFirst()).isSameInstanceAs(kept);
    }
}
