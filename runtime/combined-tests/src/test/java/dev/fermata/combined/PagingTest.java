package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;
import static dev.fermata.reactor.ReactorAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Adapted methods that return a call of themselves. At this size, quadratic time would take minutes.
 *
 * @see "Semantics: A direct await is a call"
 * @see "Semantics: Behind operators, a body is a child"
 * @see "Semantics: A child's cleanup comes first"
 */
final class PagingTest {
    private static final int PAGES = 64_000;
    private static final TaskLocal<String> TENANT = new TaskLocal<>();
    private static final ThreadLocal<String> CARRIED = new ThreadLocal<>();

    static {
        TaskLocal.carry(CARRIED);
    }

    enum Type {
        FLUX,
        MULTI,
        FLOW
    }

    enum Page {
        PLAIN,
        AWAITS,
        IN_TRY,
        AWAITS_IN_TRY;

        int cleanups() {
            return this == IN_TRY || this == AWAITS_IN_TRY ? PAGES - 1 : 0;
        }
    }

    enum Reader {
        SUBSCRIBER,
        AWAIT_EACH,
        AWAIT_EACH_BEHIND_AN_OPERATOR
    }

    private final Loop loop = Loop.withVirtualTime();
    private final List<ExceptionContext> reports = new ArrayList<>();
    private final List<String> log = new ArrayList<>();
    private int cleanups;

    @BeforeEach
    void collectReports() {
        loop.setExceptionHandler((unused, report) -> reports.add(report));
    }

    @AfterEach
    void nothingIsReported() {
        assertThat(reports).isEmpty();
    }

    @Async
    private Flux<Integer> fluxPages(int left, Page page) {
        if (page == Page.AWAITS || page == Page.AWAITS_IN_TRY) {
            await(sleep(0));
        }
        emit(left);
        if (left == 1) {
            return Flux.empty();
        } else if (page == Page.PLAIN || page == Page.AWAITS) {
            return fluxPages(left - 1, page);
        }
        try {
            return fluxPages(left - 1, page);
        } finally {
            cleanups++;
        }
    }

    @Async
    private Multi<Integer> multiPages(int left, Page page) {
        if (page == Page.AWAITS || page == Page.AWAITS_IN_TRY) {
            await(sleep(0));
        }
        emit(left);
        if (left == 1) {
            return Multi.createFrom().empty();
        } else if (page == Page.PLAIN || page == Page.AWAITS) {
            return multiPages(left - 1, page);
        }
        try {
            return multiPages(left - 1, page);
        } finally {
            cleanups++;
        }
    }

    @Async
    private Flow.Publisher<Integer> flowPages(int left, Page page) {
        if (page == Page.AWAITS || page == Page.AWAITS_IN_TRY) {
            await(sleep(0));
        }
        emit(left);
        if (left == 1) {
            return endFlow();
        } else if (page == Page.PLAIN || page == Page.AWAITS) {
            return flowPages(left - 1, page);
        }
        try {
            return flowPages(left - 1, page);
        } finally {
            cleanups++;
        }
    }

    private Flux<Integer> asFlux(Type type, Page page) {
        return switch (type) {
            case FLUX -> fluxPages(PAGES, page);
            case MULTI -> JdkFlowAdapter.flowPublisherToFlux(multiPages(PAGES, page));
            case FLOW -> JdkFlowAdapter.flowPublisherToFlux(flowPages(PAGES, page));
        };
    }

    private AsyncIterator<Integer> asIterator(Type type, Page page) {
        return switch (type) {
            case FLUX -> iterate(fluxPages(PAGES, page));
            case MULTI -> iterate(multiPages(PAGES, page));
            case FLOW -> iterate(flowPages(PAGES, page));
        };
    }

    @Async
    private static Coroutine<Integer> countDown(AsyncIterator<Integer> items) {
        int expected = PAGES;
        for (int item : awaitEach(items)) {
            assertThat(item).isEqualTo(expected--);
        }
        return result(PAGES - expected);
    }

    static Stream<Arguments> streams() {
        return Stream.of(Type.values())
                .flatMap(type -> Stream.of(Page.values())
                        .flatMap(page -> Stream.of(Reader.values()).map(reader -> Arguments.of(type, page, reader))));
    }

    @ParameterizedTest
    @MethodSource("streams")
    void aStreamPagesInLinearTime(Type type, Page page, Reader reader) {
        Number count = switch (reader) {
            case SUBSCRIBER -> asFlux(type, page).count().block();
            case AWAIT_EACH -> loop.run(countDown(asIterator(type, page)));
            case AWAIT_EACH_BEHIND_AN_OPERATOR ->
                loop.run(countDown(iterate(asFlux(type, page).map(item -> item))));
        };
        assertThat(count.intValue()).isEqualTo(PAGES);
        assertThat(cleanups).isEqualTo(page.cleanups());
    }

    @Test
    void aReaderThatLeavesAtTheLastPageRunsEachCleanup() {
        loop.run(async(() -> {
            for (int item : awaitEach(asIterator(Type.FLUX, Page.IN_TRY))) {
                if (item == 1) {
                    break;
                }
            }
            assertThat(cleanups).isEqualTo(PAGES - 1);
        }));
    }

    @Async
    private Mono<Integer> nextMono(int left, Page page) {
        if (page == Page.AWAITS || page == Page.AWAITS_IN_TRY) {
            await(sleep(0));
        }
        if (left == 1) {
            return Mono.just(42);
        } else if (page == Page.PLAIN || page == Page.AWAITS) {
            return nextMono(left - 1, page);
        }
        try {
            return nextMono(left - 1, page);
        } finally {
            cleanups++;
        }
    }

    @Async
    private Uni<Integer> nextUni(int left, Page page) {
        if (page == Page.AWAITS || page == Page.AWAITS_IN_TRY) {
            await(sleep(0));
        }
        if (left == 1) {
            return Uni.createFrom().item(42);
        } else if (page == Page.PLAIN || page == Page.AWAITS) {
            return nextUni(left - 1, page);
        }
        try {
            return nextUni(left - 1, page);
        } finally {
            cleanups++;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMonoRecursesInLinearTime(Page page) {
        assertThat(loop.run(from(nextMono(PAGES, page)))).isEqualTo(42);
        assertThat(nextMono(PAGES, page).block()).isEqualTo(42);
        assertThat(cleanups).isEqualTo(2 * page.cleanups());
    }

    @ParameterizedTest
    @EnumSource
    void aUniRecursesInLinearTime(Page page) {
        assertThat(loop.run(from(nextUni(PAGES, page)))).isEqualTo(42);
        assertThat(nextUni(PAGES, page).await().indefinitely()).isEqualTo(42);
        assertThat(cleanups).isEqualTo(2 * page.cleanups());
    }

    @Async
    private Mono<Integer> depth(int left) {
        if (left == 0) {
            await(sleep(60));
            return Mono.just(0);
        }
        return depth(left - 1).map(below -> below + 1);
    }

    @Test
    void aMonoRecursesThroughAnOperator() {
        assertThat(loop.run(from(depth(PAGES)))).isEqualTo(PAGES);
    }

    @Test
    void aTimeoutPassesThroughEachOfThoseOperators() {
        assertThrows(TimeoutError.class, () -> loop.run(waitFor(from(depth(PAGES)), 1)));
    }

    private static void become(String name) {
        TENANT.set(name);
        CARRIED.set(name);
    }

    private static String who() {
        return TENANT.get() + " " + CARRIED.get();
    }

    /** Each page takes its own name. Only every other one is still there when the next has ended. */
    @Async
    private Flux<String> renaming(int left, Flux<String> last) {
        emit(who());
        become("page" + left);
        await(sleep(1));
        if (left == 0) {
            return last;
        } else if (left % 2 == 1) {
            return renaming(left - 1, last);
        }
        try {
            return renaming(left - 1, last);
        } finally {
            log.add(who());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ends", "fails", "is left"})
    void whatALaterPageSetsDoesNotFlowBack(String how) {
        Flux<String> last = how.equals("fails") ? Flux.error(new IllegalStateException("no more")) : Flux.just("last");
        List<String> items = new ArrayList<>();
        loop.run(async(() -> {
            become("reader");
            try {
                for (String item : awaitEach(iterate(renaming(4, last)))) {
                    items.add(item);
                    if (how.equals("is left") && item.equals("last")) {
                        break;
                    }
                }
            } catch (IllegalStateException e) {
                items.add(e.getMessage());
            }
            log.add(who());
        }));
        assertThat(items)
                .containsExactly(
                        "reader reader",
                        "page4 page4",
                        "page3 page3",
                        "page2 page2",
                        "page1 page1",
                        how.equals("fails") ? "no more" : "last")
                .inOrder();
        assertThat(log)
                .containsExactly("page2 page2", "page4 page4", "reader reader")
                .inOrder();
    }

    @Async
    private Flux<String> recovering() {
        become("first");
        try {
            return flux(() -> {
                become("broken");
                throw new IllegalStateException("no page");
            });
        } catch (IllegalStateException e) {
            emit(who());
            return Flux.empty();
        }
    }

    @Test
    void whatAPageSetsBeforeItFailsToStartDoesNotFlowBack() {
        assertThat(recovering().blockLast()).isEqualTo("first first");
    }
}
