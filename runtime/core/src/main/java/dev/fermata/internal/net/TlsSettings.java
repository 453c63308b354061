package dev.fermata.internal.net;

import static java.util.Objects.requireNonNull;

import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Makes engines with secure defaults, and says what was wrong with a server's certificate. */
public record TlsSettings(SSLContext context, SSLParameters parameters) {
    private static final Set<String> OLD_PROTOCOLS = Set.of("SSLv2Hello", "SSLv3", "TLSv1", "TLSv1.1");

    public TlsSettings {
        requireNonNull(context, "context");
        requireNonNull(parameters, "parameters");
    }

    /** The host is also the name that is sent as SNI, unless the parameters have one. */
    SSLEngine client(String host, int port) {
        SSLEngine engine = configure(context.createSSLEngine(host, port), true);
        SSLParameters own = engine.getSSLParameters();
        if (parameters.getEndpointIdentificationAlgorithm() == null) {
            own.setEndpointIdentificationAlgorithm("HTTPS");
        }
        if (parameters.getServerNames() == null) {
            own.setServerNames(serverNames(host));
        }
        engine.setSSLParameters(own);
        return engine;
    }

    /** The JDK would leave out a name that has no dot. SNI can't carry an address, or a name that isn't legal in DNS. */
    private static List<SNIServerName> serverNames(String host) {
        try {
            return host.matches("[\\d.]*") ? List.of() : List.of(new SNIHostName(host.replaceFirst("\\.$", "")));
        } catch (IllegalArgumentException notAName) {
            return List.of();
        }
    }

    SSLEngine server() {
        return configure(context.createSSLEngine(), false);
    }

    private SSLEngine configure(SSLEngine engine, boolean isClient) {
        engine.setUseClientMode(isClient);
        engine.setEnabledProtocols(Stream.of(engine.getEnabledProtocols())
                .filter(protocol -> !OLD_PROTOCOLS.contains(protocol))
                .toArray(String[]::new));
        boolean prefersOwnOrder = engine.getSSLParameters().getUseCipherSuitesOrder();
        engine.setSSLParameters(parameters);
        // New parameters say false here, where the JDK's default is true.
        SSLParameters merged = engine.getSSLParameters();
        merged.setUseCipherSuitesOrder(prefersOwnOrder || parameters.getUseCipherSuitesOrder());
        engine.setSSLParameters(merged);
        return engine;
    }

    /** The JDK doesn't look at the dates of a certificate that is itself in the trust store. */
    static void checkDates(SSLEngine engine) throws SSLException {
        try {
            if (engine.getSession().getPeerCertificates()[0] instanceof X509Certificate certificate) {
                certificate.checkValidity();
            }
        } catch (SSLPeerUnverifiedException noCertificate) {
            // A client needs none, unless the server asks for it.
        } catch (CertificateException e) {
            throw handshakeFailure(e.toString(), e);
        }
    }

    /** The JDK's own words for an expired certificate are "PKIX path validation failed". */
    static SSLException explain(SSLException failure, String host) {
        String problem = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateExpiredException) {
                problem = "has expired";
            } else if (cause instanceof CertificateNotYetValidException) {
                problem = "is not valid yet";
            } else if (cause instanceof CertPathBuilderException || cause instanceof CertPathValidatorException) {
                problem = "is not trusted";
            } else if (cause instanceof CertificateException && problem == null) {
                boolean isName = String.valueOf(cause.getMessage()).matches("No (subject alternative|name matching).*");
                problem = isName ? "is for another host name" : "was refused";
            }
        }
        return problem == null
                ? failure
                : handshakeFailure("The certificate of " + host + " " + problem + ": " + failure.getMessage(), failure);
    }

    private static SSLException handshakeFailure(String message, Throwable cause) {
        SSLException failure = new SSLHandshakeException(message);
        failure.initCause(cause);
        return failure;
    }
}
