package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;

import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A line that is added to the list is a promise. None may leave it. */
final class SurfaceTest {
    @Test
    void theSurfaceIsTheListedOne() {
        assertThat(Stream.of(
                                AsyncBody.class,
                                AsyncTest.class,
                                AsyncTests.class,
                                Scenario.class,
                                Simulation.class,
                                SimulationFailure.class,
                                World.class)
                        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(method -> method.toString().replaceAll("public |abstract |\\b[a-z]\\w*\\.", "")))
                .containsExactly(
                        "boolean AsyncBody.realTime()",
                        "long AsyncBody.stepLimit()",
                        "boolean AsyncTest.realTime()",
                        "long AsyncTest.stepLimit()",
                        "static Coroutine AsyncTests.assertThrows(Class,Awaitable)",
                        "static void AsyncTests.runBody(Coroutine)",
                        "Coroutine Scenario.run(World) throws Exception",
                        "static Simulation Simulation.create()",
                        "void Simulation.explore(Scenario)",
                        "Simulation Simulation.inOrder()",
                        "Simulation Simulation.runs(int)",
                        "Simulation Simulation.seed(long)",
                        "Simulation Simulation.stepLimit(long)",
                        "long SimulationFailure.seed()",
                        "String SimulationFailure.story()",
                        "Coroutine World.cancelAnywhere(Coroutine)",
                        "void World.crash(String)",
                        "void World.heal()",
                        "Task World.host(String,Coroutine)",
                        "void World.partition(String,String)",
                        "Random World.random()");
    }
}
