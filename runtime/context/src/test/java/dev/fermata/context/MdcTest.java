package dev.fermata.context;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * Checks these rules.
 *
 * @see "Semantics: Reports go to the exception handler"
 * @see "Semantics: Each task has its own context"
 * @see "Semantics: Logs and spans follow the task"
 */
class MdcTest {
    private final Logger log = (Logger) LoggerFactory.getLogger(MdcTest.class);
    private final List<String> lines = new CopyOnWriteArrayList<>();

    @BeforeEach
    void recordLines() {
        AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                lines.add(line.getMessage() + " " + line.getMDCPropertyMap().get("id"));
            }
        };
        recorder.start();
        log.setAdditive(false);
        log.addAppender(recorder);
    }

    @AfterEach
    void forget() {
        log.detachAndStopAllAppenders();
        ContextRegistry.getInstance().removeThreadLocalAccessor(Slf4jThreadLocalAccessor.KEY);
        ContextRegistry.getInstance().removeThreadLocalAccessor("id");
    }

    @Test
    void eachTaskKeepsItsOwnMdc() {
        assertEachTaskKeepsItsOwn();
    }

    @Test
    void micrometerMayCarryTheWholeMdcToo() {
        ContextRegistry.getInstance().registerThreadLocalAccessor(new Slf4jThreadLocalAccessor());
        assertEachTaskKeepsItsOwn();
    }

    @Test
    void micrometerMayCarryOneKeyToo() {
        ContextRegistry.getInstance()
                .registerThreadLocalAccessor(
                        "id", () -> MDC.get("id"), id -> MDC.put("id", id), () -> MDC.remove("id"));
        assertEachTaskKeepsItsOwn();
    }

    @Test
    void toThreadSeesTheMdcAndItsChangesStayThere() {
        run(async(() -> {
            MDC.put("id", "caller");
            await(toThread(() -> {
                log.info("worker");
                MDC.put("id", "worker");
            }));
            log.info("back");
        }));
        log.info("thread");
        assertThat(lines)
                .containsExactly("worker caller", "back caller", "thread null")
                .inOrder();
    }

    @Test
    void theReportOfAFailedTaskHasItsMdc() {
        java.util.logging.Logger reports = java.util.logging.Logger.getLogger("dev.fermata");
        Handler recorder = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord report) {
                log.info("report");
            }
        };
        reports.addHandler(recorder);
        try {
            run(async(() -> {
                createTask(async(() -> {
                    MDC.put("id", "failing");
                    await(failed(new IllegalStateException("expected")));
                }));
                await(sleep(0.001));
            }));
        } finally {
            reports.removeHandler(recorder);
        }
        assertThat(lines).containsExactly("report failing");
    }

    private void assertEachTaskKeepsItsOwn() {
        MDC.put("id", "host");
        Loop.withVirtualTime().run(gather(request("a"), request("b")));
        log.info("thread");
        assertThat(lines)
                .containsExactly(
                        "a starts host",
                        "b starts host",
                        "a goes on a",
                        "b goes on b",
                        "a ends null",
                        "b ends null",
                        "thread host")
                .inOrder();
    }

    @Async
    private Coroutine<Void> request(String id) {
        log.info(id + " starts");
        MDC.put("id", id);
        await(sleep(1));
        log.info(id + " goes on");
        MDC.remove("id");
        await(sleep(1));
        log.info(id + " ends");
        return done();
    }
}
