package dev.fermata.internal.engine;

import static com.google.common.truth.Truth.assertThat;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ReadyQueueTest {
    private final ReadyQueue queue = new ReadyQueue();
    private final Queue<Job> model = new ArrayDeque<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void agreesWithAPlainQueueHoweverAJobComesBack(int seed) {
        Random random = new Random(seed);
        for (int step = 0; step < 10_000; step++) {
            if (model.isEmpty()) {
                assertThat(queue.isEmpty()).isTrue();
                add(newJob());
            }
            Job running = model.remove();
            assertThat(queue.first()).isSameInstanceAs(running);
            maybeAddOne(random);
            boolean wakesItself = random.nextInt(4) == 0;
            if (wakesItself) {
                add(running);
                maybeAddOne(random);
            }
            boolean yields = random.nextInt(4) == 0;
            if (yields && !wakesItself) {
                model.add(running);
            }
            assertThat(queue.movePast(running, yields)).isSameInstanceAs(model.peek());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void anyJobCanGoFirstAndTheOthersKeepTheirOrder(int size) {
        for (int i = 0; i < size; i++) {
            queue.add(newJob());
        }
        for (int chosen = 0; chosen < size; chosen++) {
            List<Job> expected = queue.toList();
            expected.add(0, expected.remove(chosen));
            queue.moveToFront(expected.get(0));
            assertThat(queue.toList()).isEqualTo(expected);
        }
    }

    private void maybeAddOne(Random random) {
        if (random.nextInt(3) == 0) {
            add(newJob());
        }
    }

    private void add(Job job) {
        queue.add(job);
        model.add(job);
    }

    private static Job newJob() {
        return new Job() {
            @Override
            void run() {}
        };
    }
}
