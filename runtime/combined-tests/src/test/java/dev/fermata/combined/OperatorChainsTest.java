package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.from;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Backoff;
import dev.fermata.Outcome;
import dev.fermata.reactor.ReactorAsync;
import dev.fermata.test.Exploration;
import dev.fermata.test.Scenario;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * What a simulation sees of code that is written with operators.
 *
 * @see "Semantics: A failed run can be replayed"
 * @see "Semantics: cancelAnywhere cancels at most once"
 * @see "Semantics: An exhaustive search tries every choice"
 * @see "Semantics: Other executors run on the loop"
 */
final class OperatorChainsTest {
    private static SimulationFailure failureOf(Scenario scenario) {
        return assertThrows(SimulationFailure.class, () -> Simulation.create().explore(scenario));
    }

    @Test
    void aCancelReachesTheMiddleOfAChain() {
        SimulationFailure found = failureOf(world -> async(() -> {
            int[] held = {0};
            Mono<Long> pause = Mono.delay(ofMillis(1));
            await(world.cancelAnywhere(
                    from(pause.doOnNext(tick -> held[0]++).then(pause).doOnNext(tick -> held[0]--))));
            assertThat(held[0]).isEqualTo(0);
        }));

        assertThat(found.story()).contains("cancel Task-2");
    }

    @Test
    void aFakesFailureThatACancelOvertakesGoesToTheScenariosHandler() {
        List<String> overtaken = new ArrayList<>();
        Exploration search = Simulation.create()
                .exhaustive()
                .explore(world -> async(() -> {
                    getEventLoop()
                            .setExceptionHandler((loop, report) -> overtaken.add(
                                    report.exception().orElseThrow().getMessage()));
                    int[] calls = {0};
                    Mono<String> flaky = Mono.defer(
                            () -> ++calls[0] < 3 ? Mono.error(new IllegalStateException("flaky")) : Mono.just("fine"));
                    await(world.cancelAnywhere(
                            retry(Backoff.exponential(3, ofMillis(1)).withoutJitter(), () -> from(flaky))));
                }));

        assertThat(search.isComplete()).isTrue();
        assertThat(overtaken.stream().distinct()).containsExactly("flaky");
    }

    @Test
    void aRaceInAChainIsFoundIfTheFakeAnswersOnAScheduler() {
        SimulationFailure found = failureOf(world -> async(() -> {
            List<String> rows = new ArrayList<>();
            Mono<Boolean> signUp = Mono.fromSupplier(rows::isEmpty)
                    .hide()
                    .publishOn(Schedulers.parallel())
                    .filter(isFree -> isFree)
                    .map(isFree -> rows.add("ann"));
            await(gather(from(signUp), from(signUp)));
            assertThat(rows).hasSize(1);
        }));

        assertThat(found).hasCauseThat().hasMessageThat().contains("[ann, ann]");
    }

    @Test
    void aJobThatBlocksFailsTheRunEvenIfAnOperatorSwallowsThat() {
        List<Callable<Object>> jobs = List.of(
                () -> {
                    Thread.sleep(1);
                    return 1;
                },
                () -> {
                    TimeUnit.MILLISECONDS.sleep(1);
                    return 1;
                },
                () -> Mono.just(1).hide().block(),
                () -> Uni.createFrom().item(1).await().indefinitely());
        for (Callable<Object> job : jobs) {
            assertThat(failureOf(world -> from(Mono.fromCallable(job)
                            .subscribeOn(Schedulers.boundedElastic())
                            .onErrorReturn(0))))
                    .hasCauseThat()
                    .hasMessageThat()
                    .startsWith("An executor's job blocks");
        }
    }

    @Test
    void aFailureOfASubscriptionWithNoHandlerFailsTheRun() {
        IllegalStateException down = new IllegalStateException("down");
        AssertionError wrong = new AssertionError("wrong");

        assertThat(failureOf(world -> result(Mono.error(down).subscribe())))
                .hasCauseThat()
                .isSameInstanceAs(down);
        assertThat(failureOf(world ->
                        result(Uni.createFrom().failure(wrong).subscribe().with(item -> {}))))
                .hasCauseThat()
                .isSameInstanceAs(wrong);
    }

    @Test
    void eitherOfATimeoutAndAnExecutorsTimerOfTheSameLengthCanWin() {
        Set<Boolean> inTime = new HashSet<>();
        Simulation.create()
                .exhaustive()
                .explore(world -> async(() -> {
                    var outcomes = await(gatherSettled(waitForMs(from(Mono.delay(ofMillis(5))), 5)));
                    inTime.add(outcomes.get(0) instanceof Outcome.Success);
                }));

        assertThat(inTime).containsExactly(true, false);
    }

    @Test
    void aWaitForABodyIsNotBlamedOnAnotherThread() {
        SimulationFailure found = failureOf(world -> async(() -> {
            await(from(ReactorAsync.mono(() -> sleep(1)).thenReturn("slept")));
            throw new IllegalStateException("wrong");
        }));

        assertThat(found).hasMessageThat().doesNotContain("another thread");
    }
}
