package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.net.Udp;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: An exhaustive search tries every choice"
 */
final class ExhaustiveTest {
    private static final Simulation SEARCH = Simulation.create().exhaustive();

    @Async
    private static Coroutine<Void> steps(StringBuilder log, char name, int count) {
        log.append(name);
        for (int i = 1; i < count; i++) {
            await(sleep(0));
            log.append(name);
        }
        return done();
    }

    @Test
    void eachOrderIsTriedOnce() {
        Set<String> orders = new HashSet<>();
        Exploration all = SEARCH.explore(world -> async(() -> {
            StringBuilder log = new StringBuilder();
            await(gather(steps(log, 'a', 2), steps(log, 'b', 2), steps(log, 'c', 2)));
            orders.add(log.toString());
        }));

        assertThat(orders).hasSize(90);
        assertThat(all.runs()).isEqualTo(90);
        assertThat(all.schedules()).isEqualTo(90);
        assertThat(all.isComplete()).isTrue();
    }

    @Test
    void tiesOfSleepsAndDelaysThatNothingCanUseAddNoRuns() {
        Exploration ties = SEARCH.explore(world -> gather(sleep(1), sleep(1), sleep(1)));
        Exploration alone = SEARCH.explore(world -> async(() -> {
            for (int i = 0; i < 30; i++) {
                await(completedFuture(i));
            }
        }));

        assertThat(ties.runs()).isEqualTo(ties.schedules());
        assertThat(alone.runs()).isEqualTo(1);
    }

    @Test
    void smallRandomNumbersAreEnumerated() {
        Set<String> draws = new HashSet<>();
        Exploration all = SEARCH.explore(world -> result(
                draws.add(world.random().nextBoolean() + " " + world.random().nextInt(3, 6))));

        assertThat(draws).containsExactly("false 3", "false 4", "false 5", "true 3", "true 4", "true 5");
        assertThat(all.isComplete()).isTrue();
    }

    private static void assertIncomplete(Exploration exploration, String reason) {
        assertThat(exploration.isComplete()).isFalse();
        assertThat(exploration.toString()).contains(reason);
    }

    @Test
    void itIsNotCompleteAfterALimitOrAChoiceThatItDoesNotEnumerate() {
        Scenario six = world -> gather(done(), done(), done());
        assertThat(SEARCH.runs(6).explore(six).isComplete()).isTrue();
        assertIncomplete(SEARCH.runs(5).explore(six), "limit of runs");
        assertIncomplete(Simulation.create().explore(six), "at random");
        assertIncomplete(SEARCH.explore(world -> result(world.random().nextDouble())), "random numbers");
        assertIncomplete(SEARCH.pauses(Duration.ofMillis(1)).explore(world -> sleep(1)), "pause");
        assertIncomplete(
                SEARCH.runs(2)
                        .explore(world -> race(IntStream.range(0, 70)
                                .mapToObj(i -> sleep(i + 1))
                                .toList())),
                "tasks were ready");
        assertIncomplete(
                SEARCH.explore(world -> async(() -> {
                    try (var socket = await(Udp.bind("localhost", 7))) {
                        await(socket.send(new byte[1], "localhost", 7));
                    }
                })),
                "network");
    }

    private static Scenario failingOn(String order, int steps) {
        return world -> async(() -> {
            StringBuilder log = new StringBuilder();
            await(gather(steps(log, 'a', steps), steps(log, 'b', steps)));
            assertThat(log.toString()).isNotEqualTo(order);
        });
    }

    @Test
    void aFailureHasTheFewestDeparturesAndASeedThatReplaysIt() {
        Scenario scenario = failingOn("abbaab", 3);
        SimulationFailure found = assertThrows(SimulationFailure.class, () -> SEARCH.explore(scenario));
        SimulationFailure again = assertThrows(
                SimulationFailure.class,
                () -> Simulation.create().seed(found.seed()).runs(1).explore(scenario));

        assertThat(found.story().lines().filter(line -> line.contains("out of turn")))
                .hasSize(2);
        assertThat(again.story()).isEqualTo(found.story());
        assertThat(again).hasMessageThat().startsWith("Run 1 of 1 ");
    }

    @Test
    void aPathThatIsTooLongForASeedStillReplays() {
        Scenario scenario = world -> {
            for (int i = 0; i < 29; i++) {
                // After a false there is no further choice, which keeps the search small.
                if (!world.random().nextBoolean()) {
                    return done();
                }
            }
            throw new IllegalStateException("all true");
        };
        SimulationFailure found = assertThrows(SimulationFailure.class, () -> SEARCH.explore(scenario));
        SimulationFailure again = assertThrows(
                SimulationFailure.class,
                () -> Simulation.create().seed(found.seed()).runs(1).explore(scenario));

        assertThat(again).hasCauseThat().hasMessageThat().isEqualTo("all true");
        assertThat(again.seed()).isEqualTo(found.seed());
    }

    @Test
    void aScenarioThatChangesFromRunToRunIsRefused() {
        int[] runs = {0};
        Scenario changing = world -> runs[0]++ == 0 ? gather(done(), done(), done()) : gather(done(), done());

        assertThat(assertThrows(IllegalStateException.class, () -> SEARCH.explore(changing)))
                .hasMessageThat()
                .contains("not deterministic");
    }

    @Test
    void eachCancelPointIsTried() {
        Set<String> ends = new HashSet<>();
        Exploration all = SEARCH.explore(world -> async(() -> {
            StringBuilder log = new StringBuilder();
            await(world.cancelAnywhere(async(() -> {
                await(sleep(1));
                log.append('a');
                await(sleep(1));
                log.append('b');
            })));
            ends.add(log + " at " + getEventLoop().time().toSeconds());
        }));

        assertThat(ends).containsExactly(" at 0", " at 1", "a at 1", "a at 2", "ab at 2");
        assertThat(all.cancelPoints()).isEqualTo(4);
        assertThat(all.isComplete()).isTrue();
    }
}
