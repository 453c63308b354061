package dev.fermata.netty;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Asyncio;
import dev.fermata.annotations.Async;
import dev.fermata.netty.probe.Probe;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.netty.resolver.NameResolver;
import io.netty.util.concurrent.EventExecutor;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Starts a JVM for each place that Fermata and Netty can be in.
 *
 * @see "Semantics: A returned publisher is cold"
 */
final class PathsTest {
    enum Place {
        CLASS_PATH,
        MODULE_PATH,
        NOWHERE
    }

    private final List<String> classPath = new ArrayList<>();
    private final List<String> modulePath = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "CLASS_PATH, NOWHERE, fermata-loop-",
        "MODULE_PATH, NOWHERE, fermata-loop-",
        "MODULE_PATH, MODULE_PATH, netty-",
        "MODULE_PATH, CLASS_PATH, netty-"
    })
    void nettyIsFoundWhereverItIsAndIsNotNeeded(Place fermata, Place netty, String thread) throws Exception {
        put(fermata, Async.class, Asyncio.class, NettyAsync.class);
        put(netty, EventExecutor.class, EventLoop.class, ByteBuf.class, NameResolver.class);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        if (!modulePath.isEmpty()) {
            command.addAll(List.of("-p", String.join(File.pathSeparator, modulePath), "--add-modules=ALL-MODULE-PATH"));
        }
        put(Place.CLASS_PATH, Probe.class);
        command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
        command.add((netty == Place.NOWHERE ? Probe.class : Probe.OnNetty.class).getName());

        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);

        assertWithMessage(output).that(jvm.waitFor()).isEqualTo(0);
        assertThat(output).contains("Success[value=" + thread);
        assertThat(output).doesNotContain("NoClassDefFoundError");
    }

    private void put(Place place, Class<?>... members) throws URISyntaxException {
        for (Class<?> member : members) {
            String jar = Path.of(member.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
            switch (place) {
                case CLASS_PATH -> classPath.add(jar);
                case MODULE_PATH -> modulePath.add(jar);
                case NOWHERE -> {}
            }
        }
    }
}
