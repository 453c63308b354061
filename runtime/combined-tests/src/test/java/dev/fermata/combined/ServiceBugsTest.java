package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.reactor.ReactorAsync;
import dev.fermata.test.Exploration;
import dev.fermata.test.Scenario;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

/**
 * Each planted bug is found, at random and by search, and replays. No schedule breaks its twin.
 *
 * @see "Semantics: The seed decides a run"
 * @see "Semantics: An exhaustive search tries every choice"
 */
final class ServiceBugsTest {
    static Stream<Named<Method>> bugs() {
        return Stream.of(ServiceBugs.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName))
                .map(method -> Named.of(method.getName(), method));
    }

    private static Scenario scenario(Method bug, boolean fixed) {
        return world -> (Coroutine<?>) bug.invoke(new ServiceBugs(world, fixed));
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void theBugIsFoundAndReplays(Method bug) {
        Scenario buggy = scenario(bug, false);
        for (Simulation simulation :
                List.of(Simulation.create(), Simulation.create().exhaustive())) {
            SimulationFailure found = assertThrows(SimulationFailure.class, () -> simulation.explore(buggy));
            SimulationFailure again = assertThrows(
                    SimulationFailure.class,
                    () -> Simulation.create().seed(found.seed()).runs(1).explore(buggy));

            assertThat(found).hasCauseThat().isInstanceOf(AssertionError.class);
            assertThat(found.story()).contains("ServiceBugs.java:");
            assertThat(again.story()).isEqualTo(found.story());
        }
    }

    @Test
    void aTimeoutThatNeverFiresAddsNoRuns() {
        Simulation search = Simulation.create().exhaustive();
        Mono<Long> call = Mono.delay(Duration.ofSeconds(1));

        assertThat(search.explore(world -> ReactorAsync.from(
                                Mono.when(call.timeout(Duration.ofHours(1)), call.timeout(Duration.ofHours(1)))))
                        .runs())
                .isEqualTo(search.explore(world -> ReactorAsync.from(Mono.when(call, call)))
                        .runs());
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void noScheduleBreaksItsTwin(Method bug) {
        Exploration all = Simulation.create().exhaustive().explore(scenario(bug, true));

        assertWithMessage("%s", all).that(all.isComplete()).isTrue();
        assertThat(Simulation.create().runs(200).explore(scenario(bug, true)).runs())
                .isEqualTo(200);
    }
}
