package dev.fermata.processor.debugging;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static com.google.common.truth.Truth.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drives a real debugger against a child JVM.
 *
 * @see "Semantics: A stack trace shows the awaiting callers"
 */
final class DebuggerTest {
    private static final UserFile FILE = UserFile.withMembers("""
            @Async static Coroutine<Void> work(String name, int tries, Object shape) {
              int before = 7;
              tries++;
              String got = await(later("reply")); // await
              Objects.hash(name, tries, before, got); // locals
              if (shape instanceof String text && await(later(true))) {
                await(sleep(0));
                Objects.hash(text); // pattern
              }
              try {
                throw new IllegalStateException();
              } catch (IllegalStateException failure) {
                await(sleep(0));
                Objects.hash(failure); // catch
              }
              for (int round = 0; round < 2; round++) {
                await(sleep(0));
                Objects.hash(round); // loop
              }
              return done();
            }
            public static void main(String[] args) { run(work("camera", 2, "square")); }
            """);

    /** Each labelled line has a breakpoint on every place that the class file gives for it. */
    private static final UserFile SHAPES = UserFile.withMembers("""
            static int ticks;
            @Async Coroutine<Void> work(boolean flag, int kind, String unused) {
                ticks++; // first
                try {
                    if (flag) { // if
                        ticks += await(later(1)); // in finally
                    }
                    while (ticks < 4) { // while
                        ticks += await(later(1)) + await(later(0)); // twice
                    }
                } finally {
                    ticks++; // finally
                }
                if (!flag) { // either
                    await(sleep(0));
                } else {
                    int value = // declaration
                            await(later(1)); // continued
                }
                for (String item : List.of("a", "b")) { // for
                    switch (kind) { // switch
                        case 1 -> await(later(item)); // case
                        default -> ticks++;
                    }
                }
                try (var deadline = Timeout.after(60)) {
                    flag = flag && await(later(flag)); // and
                }
                await(async(() -> {
                    await(sleep(0)); // block
                }));
                return done(); // last
            }
            public static void main(String[] args) { run(new Demo().work(true, 1, "unread")); }
            """);

    private record Stop(String label, Map<String, String> variables) {}

    @Test
    void breakpointsAreHitOnceAfterASuspensionAndShowVariablesByName(@TempDir Path folder) throws Exception {
        List<Stop> stops = debug(DiskBuild.of(folder, FILE, "-g"), FILE, "await", "locals", "pattern", "catch", "loop");

        assertThat(stops.stream().map(Stop::label))
                .containsExactly("await", "locals", "pattern", "catch", "loop", "loop")
                .inOrder();
        assertThat(stops.get(1).variables)
                .containsAtLeast("name", "\"camera\"", "tries", "3", "before", "7", "got", "\"reply\"");
        assertThat(stops.get(2).variables).containsEntry("text", "\"square\"");
        assertThat(stops.get(3).variables.get("failure")).contains("IllegalStateException");
        assertThat(stops.get(5).variables).containsEntry("round", "1");
    }

    @Test
    void noResumeHitsABreakpointAgain_andThisAndTheParametersAreVisible(@TempDir Path folder) throws Exception {
        List<String> asBlocking = List.of(
                "first",
                "if",
                "in finally",
                "while",
                "twice",
                "while",
                "twice",
                "while",
                "finally",
                "either",
                "declaration",
                "continued",
                "for",
                "switch",
                "case",
                "switch",
                "case",
                "and",
                "block",
                "last");

        List<Stop> stops = debug(
                DiskBuild.of(folder, SHAPES, "-g"),
                SHAPES,
                asBlocking.stream().distinct().toArray(String[]::new));

        assertThat(stops.stream().map(Stop::label))
                .containsExactlyElementsIn(asBlocking)
                .inOrder();
        Map<String, String> atEnd = stops.get(stops.size() - 1).variables;
        assertThat(atEnd).containsAtLeast("kind", "1", "unused", "\"unread\"");
        assertThat(atEnd.get("this")).contains(UserFile.CLASS);
    }

    private static List<Stop> debug(DiskBuild build, UserFile file, String... labels) throws Exception {
        assertThat(build.printed()).isEmpty();
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketListen"))
                .collect(onlyElement());
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        arguments.get("timeout").setValue("60000");
        String address = connector.startListening(arguments);
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1"
                                + address.substring(address.lastIndexOf(':')),
                        "-cp",
                        build.classPath(),
                        UserFile.CLASS)
                .start();
        try {
            List<Stop> stops = runToEnd(connector.accept(arguments), file, labels);
            assertThat(child.waitFor()).isEqualTo(0);
            return stops;
        } finally {
            child.destroyForcibly();
            connector.stopListening(arguments);
        }
    }

    private static List<Stop> runToEnd(VirtualMachine vm, UserFile file, String... labels) throws Exception {
        ClassPrepareRequest loading = vm.eventRequestManager().createClassPrepareRequest();
        loading.addClassFilter(UserFile.CLASS);
        loading.enable();
        Map<Location, String> breakpoints = new HashMap<>();
        List<Stop> stops = new ArrayList<>();
        while (true) {
            EventSet events = vm.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof ClassPrepareEvent loaded) {
                    for (String label : labels) {
                        for (Location start : loaded.referenceType().locationsOfLine(file.line(label))) {
                            breakpoints.put(start, label);
                            vm.eventRequestManager()
                                    .createBreakpointRequest(start)
                                    .enable();
                        }
                    }
                } else if (event instanceof BreakpointEvent hit) {
                    StackFrame frame = hit.thread().frame(0);
                    Map<String, String> variables = new HashMap<>();
                    frame.getValues(frame.visibleVariables())
                            .forEach((variable, value) -> variables.put(variable.name(), String.valueOf(value)));
                    variables.put("this", String.valueOf(frame.thisObject()));
                    stops.add(new Stop(breakpoints.get(hit.location()), variables));
                } else if (event instanceof VMDisconnectEvent) {
                    return stops;
                }
            }
            events.resume();
        }
    }
}
