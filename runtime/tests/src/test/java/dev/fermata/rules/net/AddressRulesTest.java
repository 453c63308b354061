package dev.fermata.rules.net;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.run;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.rules.support.ChildJvm;
import dev.fermata.rules.support.Scenario;
import java.net.BindException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Unix domain sockets, and names with several addresses.
 *
 * @see "Semantics: A server gives each connection a task"
 * @see "Semantics: Sockets don't hold up the loop"
 */
@EnabledOnOs(OS.LINUX)
final class AddressRulesTest extends Scenario {
    @TempDir
    private Path folder;

    @Test
    void aUnixSocketWorksAndItsServerDeletesItsFile() {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
        loop.run(async(() -> {
            try (Server server = await(Tcp.listen(address, peer -> peer.write("hello")));
                    Connection connection = await(Tcp.connect(address))) {
                log(await(connection.readLine()));
                assertThat(server.addresses()).containsExactly(address);
                assertThrows(IllegalStateException.class, server::port);
                assertThrows(IllegalStateException.class, connection::remoteAddress);
                await(logOutcome(Tcp.listen(address, peer -> done())));
                log(Files.exists(address.getPath()));
            }
            log(Files.exists(address.getPath()));
            await(Tcp.listen(address, peer -> done()));
        }));
        assertLog("0 hello", "0 threw Address already in use", "0 true", "0 false");
        assertThat(Files.exists(address.getPath())).isFalse();
    }

    @Test
    void aServerLeavesItsSuccessorsFile() {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
        loop.run(async(() -> {
            Server old = await(Tcp.listen(address, peer -> peer.write("old")));
            Files.delete(address.getPath());
            await(Tcp.listen(address, peer -> peer.write("new")));
            old.close();
            log(await(await(Tcp.connect(address)).readLine()));
        }));
        assertLog("0 new");
    }

    @Test
    void aNameIsListenedOnAtEachAddressOfThisMachine() throws Exception {
        // The first is reserved for documentation, so no machine has it.
        Path hosts = Files.writeString(folder.resolve("hosts"), "192.0.2.1 twin\n127.0.0.1 twin\n127.0.0.2 twin\n");
        try (ChildJvm child = ChildJvm.start("-Djdk.net.hosts.file=" + hosts, Twin.class)) {
            assertThat(child.linesUntilExit(0))
                    .containsExactly("127.0.0.1 answers", "127.0.0.2 answers", "taken at one", "the other is free");
        }
    }

    static final class Twin {
        private Twin() {}

        public static void main(String[] args) {
            run(async(() -> {
                int port;
                try (Server server = await(Tcp.listen("twin", 0, peer -> peer.write(" answers")))) {
                    port = server.port();
                    for (String host : List.of("127.0.0.1", "127.0.0.2")) {
                        System.out.println(
                                host + await(await(Tcp.connect(host, port)).readLine()));
                    }
                }
                await(Tcp.listen("127.0.0.2", port, peer -> done()));
                try {
                    await(Tcp.listen("twin", port, peer -> done()));
                } catch (BindException e) {
                    System.out.println("taken at one");
                }
                await(Tcp.listen("127.0.0.1", port, peer -> done()));
                System.out.println("the other is free");
            }));
        }
    }
}
