package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.retry;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitForMs;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Backoff;
import dev.fermata.Coroutine;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

/**
 * Rule U5.
 *
 * @see "Semantics: A retry doubles its pause"
 */
final class RetryTest extends Scenario {
    private final List<Long> times = new ArrayList<>();

    private static Backoff exact(int attempts) {
        return Backoff.exponential(attempts, ofMillis(10)).withoutJitter();
    }

    /** Throws at the call, so many times. */
    private Coroutine<String> flaky(int failures) throws IOException {
        times.add(loop.time().toMillis());
        if (times.size() <= failures) {
            throw new IOException("try " + times.size());
        }
        return result("ok");
    }

    @Test
    void thePauseDoublesUpToItsLimit() {
        loop.run(logOutcome(retry(exact(9).upTo(ofMillis(50)), () -> flaky(5))));
        assertThat(times).containsExactly(0L, 10L, 30L, 70L, 120L, 170L).inOrder();
        assertLog("170 got ok");
    }

    @Test
    void theLastFailureIsThrownAtOnceWithTheEarlierOnes() {
        IOException last = assertThrows(IOException.class, () -> loop.run(retry(exact(3), () -> flaky(9))));
        assertThat(last).hasMessageThat().isEqualTo("try 3");
        assertThat(Arrays.stream(last.getSuppressed()).map(Throwable::getMessage))
                .containsExactly("try 1", "try 2")
                .inOrder();
        assertThat(loop.time()).isEqualTo(ofMillis(30));
    }

    @Test
    void manyAttemptsNeitherOverflowThePauseNorLoseAFailure() {
        IOException last =
                assertThrows(IOException.class, () -> loop.run(retry(exact(200).upTo(ofMillis(20)), () -> flaky(200))));
        assertThat(loop.time()).isEqualTo(ofMillis(10 + 198 * 20));
        assertThat(last.getSuppressed()).hasLength(100);
        assertThat(reports).hasSize(99);
    }

    @Test
    void oneExceptionThatIsThrownEachTimeIsNeitherSuppressedNorReported() {
        loop.run(logOutcome(retry(Backoff.exponential(200, ZERO), () -> failed(failure))));
        assertLog("0 threw failure");
        assertThat(failure.getSuppressed()).isEmpty();
    }

    @Test
    void jitterTakesUpToHalfOffEachPause() {
        loop.run(retry(Backoff.exponential(99, ofSeconds(1)).upTo(ofSeconds(1)), () -> flaky(50)));
        Set<Long> pauses = new HashSet<>();
        for (int i = 1; i < times.size(); i++) {
            pauses.add(times.get(i) - times.get(i - 1));
        }
        assertThat(pauses.size()).isGreaterThan(10);
        assertThat(pauses.stream().filter(ms -> ms < 500 || ms > 1000)).isEmpty();
    }

    @Test
    void onlyWhatPassesTheTestIsRetriedAndThePolicyNeverChanges() {
        Backoff any = exact(3);
        Backoff some = any.when(e -> "try 1".equals(e.getMessage()));
        loop.run(async(() -> {
            await(logOutcome(retry(some, () -> flaky(9))));
            await(logOutcome(retry(any, () -> flaky(9))));
        }));
        assertLog("10 threw try 2", "40 threw try 5");
    }

    @Test
    void aTestThatThrowsKeepsTheFailure() {
        Backoff broken = exact(3).when(e -> e.getCause().getMessage().isEmpty());
        Throwable thrown =
                assertThrows(NullPointerException.class, () -> loop.run(retry(broken, () -> failed(failure))));
        assertThat(thrown.getSuppressed()).asList().containsExactly(failure);
    }

    @Test
    void aTimeoutInsideIsRetriedAndOneOutsideIsNot() {
        loop.run(logOutcome(waitForMs(retry(exact(9), () -> waitForMs(tidy("a", 1), 5)), 18)));
        assertLog("6 a cleaned up", "19 a cleaned up", "19 threw TimeoutError");
    }

    @Test
    void aCancelEndsThePause() {
        runCancelling(retry(exact(9), () -> flaky(9)), 15);
        assertLog("15 threw CancelledError");
        assertThat(times).hasSize(2);
    }

    @Test
    void aCancelThatTheAttemptTurnsIntoAnExceptionIsNotRetried() {
        runCancelling(retry(exact(9), () -> messy(5, failure)), 10);
        assertLog("15 reported failure", "15 threw CancelledError");
    }

    @Test
    void neitherAnErrorNorACancelledFutureIsRetried() {
        loop.run(async(() -> {
            await(logOutcome(retry(exact(9), () -> failed(new AssertionError()))));
            await(logOutcome(retry(exact(9), () -> failed(new CancellationException()))));
        }));
        assertLog("0 threw AssertionError", "0 threw CancellationException");
    }

    @Test
    void itWorksInTheCleanupOfACancelledTask() {
        runCancelling(
                async(() -> {
                    try {
                        await(sleep(60));
                    } finally {
                        log(await(retry(exact(9), () -> flaky(2))));
                    }
                }),
                5);
        assertLog("35 ok", "35 threw CancelledError");
    }

    @Test
    void aValueThatIsDroppedAfterItIsDiscarded() {
        loop.run(logOutcome(gather(retry(exact(9), () -> from(flaky(1), this::log)), failAfter(20, failure))));
        assertLog("20 ok", "20 threw failure");
    }

    @Test
    void badArgumentsAreRefusedAtTheCall() {
        assertThrows(IllegalArgumentException.class, () -> Backoff.exponential(0, ZERO));
        assertThrows(IllegalArgumentException.class, () -> Backoff.exponential(1, ofMillis(-1)));
        assertThrows(IllegalArgumentException.class, () -> exact(1).upTo(ofMillis(-1)));
        assertThrows(NullPointerException.class, () -> exact(1).when(null));
        assertThrows(NullPointerException.class, () -> {
            var unused = retry(exact(1), null);
        });
    }
}
