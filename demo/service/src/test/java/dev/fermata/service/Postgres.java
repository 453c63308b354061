package dev.fermata.service;

import static com.google.common.truth.Truth.assertWithMessage;

import io.vertx.pgclient.PgConnectOptions;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A PostgreSQL server of the test's own, on loopback, run from the programs in {@code -Dpostgres.bin}. */
final class Postgres implements AutoCloseable {
    @Retention(RetentionPolicy.RUNTIME)
    @EnabledIfSystemProperty(
            named = "postgres.bin",
            matches = ".*",
            disabledReason = "Name the folder of initdb and pg_ctl with -Dpostgres.bin")
    @interface Needed {}

    /** PostgreSQL refuses to run as root. */
    private static final boolean AS_NOBODY = System.getProperty("user.name").equals("root");

    private final Path folder;
    private final int port;

    Postgres(Path emptyFolder) throws IOException {
        folder = emptyFolder;
        if (AS_NOBODY) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        Files.writeString(folder.resolve("password"), "secret");
        run("initdb", "--username=shop", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--no-locale");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        start();
    }

    PgConnectOptions options() {
        return PgConnectOptions.fromUri("postgresql://shop:secret@127.0.0.1:" + port + "/postgres");
    }

    void start() throws IOException {
        run("pg_ctl", "start", "--log=server.log", "-o", "-F -h 127.0.0.1 -k '' -p " + port);
    }

    void stop() throws IOException {
        run("pg_ctl", "stop", "--mode=fast");
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "stop", "--mode=immediate");
        }
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(AS_NOBODY ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.add(Path.of(System.getProperty("postgres.bin"), program).toString());
        command.add("--pgdata=data");
        command.addAll(List.of(arguments));
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        int status = process.onExit().join().exitValue();
        assertWithMessage("%s said: %s", command, Files.readString(output))
                .that(status)
                .isEqualTo(0);
    }
}
