package example;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.fermata.Outcome;
import dev.fermata.reactor.ReactorAsync;
import dev.fermata.test.Exploration;
import dev.fermata.test.Scenario;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** It shares its JVM with the tests of the running application. */
final class PaymentsSimulationTest {
    /** The ledger books at once, and its first answer may be too slow. */
    private static Scenario paying(BiFunction<Payments, Integer, Mono<Void>> method) {
        return world -> {
            AtomicInteger booked = new AtomicInteger();
            Entries entries = mock(Entries.class);
            when(entries.has(anyInt(), anyString())).thenAnswer(call -> Mono.just(booked.get() > 0));
            when(entries.add(anyInt(), anyString(), anyInt())).thenAnswer(call -> {
                world.note("the ledger books a payment");
                boolean isSlow = booked.incrementAndGet() == 1 && world.random().nextBoolean();
                return isSlow ? Mono.delay(Duration.ofSeconds(3)).then() : Mono.empty();
            });
            world.always("nobody pays twice", () -> booked.get() <= 1);
            return async(() -> {
                if (await(world.cancelAnywhere(ReactorAsync.from(method.apply(new Payments(entries), 1))))
                        instanceof Outcome.Success) {
                    assertThat(booked.get()).isEqualTo(1);
                }
            });
        };
    }

    @Test
    void aRetryBehindATimeoutPaysTwice_andItsSeedReplaysThat() {
        Scenario scenario = paying(Payments::payBlindly);
        SimulationFailure found =
                assertThrows(SimulationFailure.class, () -> Simulation.create().explore(scenario));
        SimulationFailure again = assertThrows(
                SimulationFailure.class,
                () -> Simulation.create().seed(found.seed()).runs(1).explore(scenario));

        assertThat(found.story())
                .containsMatch("(?s)0\\.000 s +NOTE +the ledger books.* 2\\.\\d+ s +NOTE +the ledger books");
        assertThat(again.story()).isEqualTo(found.story());
    }

    @Test
    void oneThatLooksFirstNeverDoes_andReactorKeepsItsOwnThreadsAfterwards() {
        Exploration passed = Simulation.create().runs(300).explore(paying(Payments::pay));

        assertThat(passed.cancelPoints()).isAtLeast(4);
        assertThat(Mono.delay(Duration.ofMillis(1))
                        .map(tick -> Thread.currentThread().getName())
                        .block())
                .startsWith("parallel-");
    }
}
