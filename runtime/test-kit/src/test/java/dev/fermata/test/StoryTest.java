package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.annotations.Async;
import dev.fermata.net.Udp;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A failed run can be replayed"
 */
final class StoryTest {
    private static SimulationFailure failureOf(Scenario scenario) {
        return assertThrows(SimulationFailure.class, () -> Simulation.create().explore(scenario));
    }

    @Test
    void anInvariantIsCheckedAfterEveryStep() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            int[] inside = {0};
            world.always("nobody is inside", () -> inside[0] == 0);
            await(sleep(1));
            world.note("ann enters");
            inside[0]++;
            await(sleep(0));
            inside[0]--;
        }));

        assertThat(failure).hasCauseThat().hasMessageThat().contains("nobody is inside");
        assertThat(failure.story()).containsMatch("yields\n.*NOTE +ann enters\n!.*\"nobody is inside\" is broken\n$");
    }

    @Test
    void aReportIsToldWithTheStepThatCausedIt_howeverLongAgo() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            createTask(async(() -> {
                        new Promise<Void>().fail(new IllegalStateException("refused"));
                    }))
                    .named("culprit");
            for (int i = 0; i < 100; i++) {
                await(createTask(sleep(1)).named("worker " + i));
            }
        }));

        assertThat(failure)
                .hasMessageThat()
                .startsWith("Run 1 of 1,000 failed: a promise failed and nobody awaited it");
        assertThat(failure.story()).containsMatch("(?s)culprit.*FAILS +a promise failed");
    }

    @Async
    private static Coroutine<Void> listen() throws IOException {
        try (var socket = await(Udp.bind("b", 1))) {
            while (true) {
                await(socket.receive());
            }
        }
    }

    @Test
    void heartbeatsAreFolded_andDontPushOutTheMessageThatDiffers() {
        SimulationFailure failure = failureOf(world -> async(() -> {
            world.host("b", listen());
            try (var socket = await(Udp.bind("test", 1))) {
                for (int i = 0; i < 300; i++) {
                    await(sleep(1));
                    String text = i == 3 ? "vote for b" : "heartbeat " + i;
                    await(socket.send(text.getBytes(UTF_8), "b", 1));
                }
            }
            throw new IllegalStateException("over");
        }));

        assertThat(failure.story()).containsMatch("(?s)test > b +\"vote for b\".*test > b +\"heartbeat 298\"");
        assertThat(failure.story().lines().count()).isLessThan(40L);
    }
}
