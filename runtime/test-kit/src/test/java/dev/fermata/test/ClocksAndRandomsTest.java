package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Clocks and random numbers follow the loop"
 */
@SuppressWarnings({"JavaUtilDate", "blocking-call"})
final class ClocksAndRandomsTest {
    private static final Clock CLOCK = Clock.systemUTC();
    private static final LongSupplier TICKER = System::nanoTime;
    private static final Random SHARED = new Random();

    private static List<Long> readMillis() {
        Supplier<Date> dates = Date::new;
        return List.of(
                Instant.now().toEpochMilli(),
                LocalDateTime.now(ZoneOffset.UTC).toInstant(ZoneOffset.UTC).toEpochMilli(),
                CLOCK.millis(),
                CLOCK.instant().toEpochMilli(),
                new Date().getTime(),
                dates.get().getTime(),
                Calendar.getInstance().getTimeInMillis(),
                System.currentTimeMillis());
    }

    private static List<Object> draw() {
        List<Integer> deck = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
        Collections.shuffle(deck);
        Supplier<UUID> ids = UUID::randomUUID;
        return List.of(
                new Random().nextLong(),
                SHARED.nextLong(),
                SHARED.nextGaussian(),
                ThreadLocalRandom.current().nextLong(1L << 50),
                ThreadLocalRandom.current().nextInt(1 << 30),
                ThreadLocalRandom.current().nextDouble(),
                Math.random(),
                UUID.randomUUID(),
                ids.get(),
                deck);
    }

    private static List<Object> drawnWith(long seed) {
        List<Object> drawn = new ArrayList<>();
        Simulation.create()
                .seed(seed)
                .runs(1)
                .explore(world -> async(() -> {
                    drawn.addAll(draw());
                    drawn.addAll(await(toThread(() -> draw())));
                }));
        return drawn;
    }

    @Test
    void everyClockOfARunStartsAtAFixedInstantAndFollowsTheLoop() {
        long expected = Instant.parse("2030-01-01T01:00:00Z").toEpochMilli();
        Simulation.create()
                .runs(3)
                .explore(world -> async(() -> {
                    long start = System.nanoTime();
                    await(sleep(Duration.ofHours(1)));
                    assertThat(Set.copyOf(readMillis())).containsExactly(expected);
                    assertThat(Set.copyOf(await(toThread(() -> readMillis())))).containsExactly(expected);
                    assertThat(TICKER.getAsLong() - start).isEqualTo(TimeUnit.HOURS.toNanos(1));
                }));
    }

    @AsyncTest
    void aTestsClockStartsAtTheRealTimeWhichOtherThreadsKeep() throws InterruptedException {
        Instant start = Instant.now();
        await(sleep(Duration.ofDays(10)));
        assertThat(Instant.now()).isEqualTo(start.plus(Duration.ofDays(10)));
        assertThat(await(toThread(() -> Instant.now()))).isEqualTo(Instant.now());

        List<Long> elsewhere = new ArrayList<>();
        Thread other = new Thread(() -> elsewhere.addAll(readMillis()));
        other.start();
        other.join();
        assertThat(elsewhere).isNotEmpty();
        for (long millis : elsewhere) {
            assertThat(Math.abs(millis - start.toEpochMilli())).isLessThan(TimeUnit.DAYS.toMillis(1));
        }
    }

    @Test
    void theSeedPicksEveryRandomNumber() {
        List<Object> first = drawnWith(1);
        assertThat(drawnWith(1)).isEqualTo(first);
        assertThat(drawnWith(2)).containsNoneIn(first);
        assertThat(draw()).containsNoneIn(first);
        assertThat(((UUID) first.get(7)).version()).isEqualTo(4);
        assertThat(((UUID) first.get(7)).variant()).isEqualTo(2);
    }

    @Test
    void aRandomWithASeedKeepsItsNumbers() {
        long expected = new Random(7).nextLong();
        Simulation.create()
                .runs(3)
                .explore(world -> async(() -> {
                    assertThat(new Random(7).nextLong()).isEqualTo(expected);
                    Random seededLater = new Random();
                    seededLater.setSeed(7);
                    assertThat(seededLater.nextLong()).isEqualTo(expected);
                }));
    }
}
