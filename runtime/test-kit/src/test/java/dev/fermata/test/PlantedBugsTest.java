package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.internal.simulation.Turns;
import dev.fermata.test.bugs.Bugs;
import dev.fermata.test.bugs.CancelBugs;
import dev.fermata.test.bugs.NetworkBugs;
import dev.fermata.test.bugs.OrderBugs;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each planted bug is found and replays, and its corrected twin passes. It prints how many runs each took.
 *
 * @see "Semantics: The seed decides a run"
 */
final class PlantedBugsTest {
    private static final int TWIN_RUNS = Integer.getInteger("twins.runs", 1_000);

    static Stream<Named<Method>> bugs() {
        return Stream.of(OrderBugs.class, CancelBugs.class, NetworkBugs.class)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(method -> Named.of(method.getName(), method));
    }

    private static Scenario scenario(Method bug, boolean fixed) {
        return world -> {
            Bugs program = (Bugs) bug.getDeclaringClass().getConstructor().newInstance();
            program.world = world;
            program.fixed = fixed;
            return (Coroutine<?>) bug.invoke(program);
        };
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void theBugIsFoundAndReplays(Method bug) {
        Scenario buggy = scenario(bug, false);
        SimulationFailure found =
                assertThrows(SimulationFailure.class, () -> Simulation.create().explore(buggy));
        SimulationFailure again = assertThrows(
                SimulationFailure.class,
                () -> Simulation.create().seed(found.seed()).runs(1).explore(buggy));

        assertThat(again.seed()).isEqualTo(found.seed());
        assertThat(again.story()).isEqualTo(found.story());
        assertThat(found.story()).contains("Bugs.java:");
        System.out.println("| " + bug.getName() + " | " + runsOf(found) + " | " + runsOfAUniformShuffle(buggy) + " |");
    }

    private static String runsOfAUniformShuffle(Scenario buggy) {
        try {
            Simulation.create().with(Turns.Policy.UNIFORM).explore(buggy);
            return "not found";
        } catch (SimulationFailure failure) {
            return runsOf(failure);
        }
    }

    private static String runsOf(SimulationFailure failure) {
        Matcher run = Pattern.compile("Run (\\S+) of").matcher(failure.getMessage());
        assertThat(run.lookingAt()).isTrue();
        return run.group(1);
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void itsTwinPasses(Method bug) {
        AtomicInteger runs = new AtomicInteger();
        Simulation.create().runs(TWIN_RUNS).explore(world -> {
            runs.incrementAndGet();
            return scenario(bug, true).run(world);
        });
        assertThat(runs.get()).isEqualTo(TWIN_RUNS);
    }
}
