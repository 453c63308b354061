package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/** Certificates that the JDK's keytool makes once for all tests, and that one authority has signed. */
final class Keys {
    static final String HOST = "127.0.0.1";

    private static final char[] PASSWORD = "secret".toCharArray();
    private static final Path FOLDER = Path.of("target/keys");
    private static final KeyStore ALL = make();

    private Keys() {}

    private static KeyStore make() {
        try {
            Path file = Files.createDirectories(FOLDER).resolve("all.p12");
            Files.deleteIfExists(file);
            String names = "san=ip:" + HOST + ",dns:shop.example";
            keytool(file, "authority", "-ext", "bc:c");
            keytool(file, "good", "-signer", "authority", "-ext", names);
            keytool(file, "expired", "-signer", "authority", "-ext", names, "-startdate", "-200d");
            keytool(file, "elsewhere", "-signer", "authority", "-ext", "san=dns:other.example");
            return KeyStore.getInstance(file.toFile(), PASSWORD);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void keytool(Path file, String alias, String... options) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        Collections.addAll(command, "-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC", "-alias", alias);
        Collections.addAll(command, "-dname", "CN=" + alias, "-keystore", file.toString(), "-storepass", "secret");
        Collections.addAll(command, options);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertWithMessage(output).that(process.onExit().join().exitValue()).isEqualTo(0);
    }

    /** A context with that certificate, if any, which trusts the authority. */
    static SSLContext context(String own) {
        return context(own, "authority");
    }

    static SSLContext context(String own, String trusted) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setCertificateEntry("trusted", ALL.getCertificate(trusted));
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            if (own != null) {
                store.setKeyEntry(own, ALL.getKey(own, PASSWORD), PASSWORD, ALL.getCertificateChain(own));
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, PASSWORD);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static SSLParameters only(String protocol) {
        return new SSLParameters(null, new String[] {protocol});
    }

    /** The path of a PEM file with the certificate and its key. */
    static String pem(String alias) throws IOException, GeneralSecurityException {
        String text = block("CERTIFICATE", ALL.getCertificate(alias).getEncoded())
                + block("PRIVATE KEY", ALL.getKey(alias, PASSWORD).getEncoded());
        return Files.writeString(FOLDER.resolve(alias + ".pem"), text).toString();
    }

    private static String block(String kind, byte[] bytes) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes));
    }
}
