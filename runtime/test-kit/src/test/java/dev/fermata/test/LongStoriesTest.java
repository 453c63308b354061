package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What the story of a long run keeps. */
final class LongStoriesTest {
    private static String storyOf(Simulation simulation, Scenario scenario) {
        return assertThrows(SimulationFailure.class, () -> simulation.explore(scenario))
                .story();
    }

    @Test
    void manyPausesDoNotPushOutACrash() {
        String story = storyOf(
                Simulation.create().pauses(Duration.ofSeconds(1)),
                world -> async(() -> {
                    world.host("db", sleep(60));
                    world.crash("db");
                    for (int i = 0; i < 500; i++) {
                        await(sleepMs(1));
                    }
                    // That takes over 40 pauses.
                    assertThat(getEventLoop().time()).isLessThan(Duration.ofSeconds(41));
                }));

        assertThat(story).containsMatch("(?s)FAULT +crash db.*\n! [^\n]*FAULT +stall");
    }

    @Test
    void onlyAGapThatIsLargeForTheRunGetsALine() {
        String story = storyOf(
                Simulation.create(),
                world -> async(() -> {
                    for (int i = 0; i < 1_000; i++) {
                        if (i < 400 && i % 20 == 0) {
                            world.note("tick " + i);
                        }
                        await(sleepMs(1));
                    }
                    throw new AssertionError("the end");
                }));

        assertThat(story).containsMatch("(?s)tick 0\n.*tick 380\n  \\.\\.\\. \\d+ more\n");
        assertThat(story.lines().filter(line -> line.endsWith(" more"))).hasSize(1);
    }
}
