package dev.fermata.rules.monitor;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.rules.support.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * JMX and JFR, each in a child JVM, since neither can be turned off again.
 *
 * @see "Semantics: A dump shows what each task waits for"
 */
final class MonitoringTest {
    private static final String LOST = "orphan failed and nobody awaited it";
    private static final String LOG_CLASSES = "-Xlog:class+load::none";

    @TempDir
    Path folder;

    private static List<String> outputOf(List<String> options, Class<?> program, String... arguments) throws Exception {
        try (ChildJvm child = ChildJvm.start(options, program, arguments)) {
            return child.linesUntilExit(0);
        }
    }

    private static List<RecordedEvent> events(Path file, String name) throws IOException {
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals("dev.fermata." + name))
                .toList();
    }

    private static String placeOf(String comment) throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/java/dev/fermata/rules/monitor/MonitoredWork.java"));
        int line = lines.stream()
                        .takeWhile(text -> !text.endsWith(comment))
                        .toList()
                        .size()
                + 1;
        return MonitoredWork.class.getName() + ".misbehave(MonitoredWork.java:" + line + ")";
    }

    /** Those of the step that is meant to be slow. A busy machine may make others so too. */
    private static List<RecordedEvent> slowSteps(Path file) throws IOException {
        String from = placeOf("before the slow step");
        return events(file, "SlowStep").stream()
                .filter(event -> from.equals(event.getString("from")))
                .toList();
    }

    @Test
    void whileTheyAreOffNoClassOfTheirsIsLoaded() throws Exception {
        List<String> output = outputOf(List.of(LOG_CLASSES), MonitoredWork.class);
        assertThat(output).containsAtLeast(LOST, LOST);
        assertThat(String.join("\n", output)).contains("dev.fermata.internal.driver.HostedLoopDriver ");
        assertThat(output.stream()
                        .filter(line -> line.matches(
                                "(jdk.jfr|javax.management|java.lang.management|dev.fermata.internal.monitor)\\..*"))
                        .toList())
                .isEmpty();
    }

    @Test
    void aPropertyKeepsThemOff() throws Exception {
        List<String> options = List.of(
                LOG_CLASSES,
                "-Dfermata.jfr=false",
                "-XX:StartFlightRecording",
                "-Dfermata.jmx=false",
                "-Djava.rmi.server.randomIDs=true");
        String output = String.join("\n", outputOf(options, MonitoredWork.class));
        assertThat(output).contains("jdk.jfr.FlightRecorder ");
        assertThat(output).doesNotContain("dev.fermata.internal.monitor");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anImageWithoutTheirModulesRuns(boolean asked) throws Exception {
        List<String> options = List.of(
                "--limit-modules=java.base,jdk.unsupported", "-Dfermata.jmx=" + asked, "-Dfermata.jfr=" + asked);
        assertThat(outputOf(options, MonitoredWork.class).stream()
                        .filter(line -> !(asked && line.startsWith("Fermata could not register its ")))
                        .toList())
                .containsExactly(LOST, LOST);
    }

    @Test
    void anAgentThatStartsLaterGetsTheDumpOfIdleAndBlockedLoops() throws Exception {
        try (ChildJvm child = ChildJvm.start(List.of(), MonitoredProgram.class, "late JMX")) {
            assertThat(child.readLine()).isEqualTo("ready");
            child.jcmd("ManagementAgent.start jmxremote.host=127.0.0.1 jmxremote.port=0 jmxremote.ssl=false"
                    + " jmxremote.authenticate=false");
            child.closeInput();
            String dump = String.join("\n", child.linesUntilExit(0));
            assertThat(dump).startsWith("dumpTasks:");
            assertThat(dump).containsMatch("request \\(waiting for .*\n.*MonitoredWork.stuck");
            assertThat(dump).containsMatch("(?s)blocker \\(running.*MonitoredProgram.holdLoop");
        }
    }

    @Test
    void eachClassLoaderHasItsOwnBeanAndCanBeUnloaded() throws Exception {
        List<String> output = outputOf(List.of("-Dfermata.jmx=true"), MonitoredProgram.class, "redeploy");
        assertThat(output)
                .containsAtLeast("[dev.fermata:type=Tasks,copy=1, dev.fermata:type=Tasks,copy=2]", "unloaded");
        assertThat(output.stream()
                        .filter(line -> line.contains(" s old)"))
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .toList())
                .containsExactly("first", "second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hosted", "own thread"})
    void aRecordingThatStartsLaterGetsEachEvent(String loop) throws Exception {
        Path file = folder.resolve("late.jfr");
        try (ChildJvm child = ChildJvm.start("-Djava.io.tmpdir=" + folder, MonitoredProgram.class, "late JFR", loop)) {
            assertThat(child.readLine()).isEqualTo("ready");
            child.jcmd("JFR.start name=late +dev.fermata.TaskDump#enabled=true");
            child.closeInput();
            assertThat(child.readLine()).isEqualTo("done");
            child.jcmd("JFR.dump name=late filename=" + file);
        }
        assertThat(slowSteps(file)).hasSize(1);
        RecordedEvent step = slowSteps(file).get(0);
        assertThat(step.getString("task")).isEqualTo("late");
        assertThat(step.getString("to")).isEqualTo(placeOf("after the slow step"));
        assertThat(step.getDuration()).isAtLeast(Duration.ofMillis(100));

        assertThat(events(file, "UnawaitedFailure")).hasSize(1);
        RecordedEvent failure = events(file, "UnawaitedFailure").get(0);
        assertThat(failure.getString("task")).isEqualTo("orphan");
        assertThat(failure.getString("message")).isEqualTo(LOST);
        assertThat(failure.getString("exceptionClass")).isEqualTo(IllegalStateException.class.getName());
        assertThat(failure.getString("trace")).containsMatch("(?s)lost by late.*MonitoredWork.*misbehave");

        assertThat(events(file, "TaskDump").get(0).getString("tasks")).contains("request (waiting for");
    }

    @Test
    void aRecordingFromTheStartMissesNoFailureAndTakesNoDumpUnasked() throws Exception {
        Path file = folder.resolve("whole.jfr");
        assertThat(outputOf(List.of("-XX:StartFlightRecording:filename=" + file), MonitoredWork.class))
                .containsAtLeast(LOST, LOST);
        assertThat(events(file, "UnawaitedFailure")).hasSize(2);
        assertThat(events(file, "TaskDump")).isEmpty();
    }

    @Test
    void theRecordingSetsTheThreshold() throws Exception {
        assertThat(outputOf(List.of(), MonitoredProgram.class, "thresholds", folder.toString()))
                .isEmpty();
        assertThat(slowSteps(folder.resolve(Duration.ofMillis(5) + ".jfr"))).hasSize(1);
        assertThat(events(folder.resolve(Duration.ofHours(1) + ".jfr"), "SlowStep"))
                .isEmpty();
    }
}
