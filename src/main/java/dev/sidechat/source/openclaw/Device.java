package dev.sidechat.source.openclaw;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.sidechat.machine.PrivateFiles;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Ed25519 identity that a Gateway pairs with, and the tokens that Gateways have issued to it.
 * Every method may block.
 */
final class Device {
  static final String FILE = "openclaw-device.json";
  private static final int VERSION = 1;
  private static final String ALGORITHM = "Ed25519";
  private static final int KEY_BYTES = 32;

  /** The keys are base64url, raw and PKCS #8; {@code tokens} are by Gateway address. */
  private record Stored(
      int version, String publicKey, String privateKey, Map<String, String> tokens) {
    Stored {
      requireNonNull(publicKey);
      requireNonNull(privateKey);
      tokens = Map.copyOf(tokens);
    }
  }

  private final Path file;
  private final Stored stored;
  private final PrivateKey privateKey;
  private final String id;

  private Device(Path file, Stored stored) throws GeneralSecurityException {
    this.file = file;
    this.stored = stored;
    this.privateKey =
        KeyFactory.getInstance(ALGORITHM)
            .generatePrivate(new PKCS8EncodedKeySpec(decode(stored.privateKey())));
    this.id =
        HexFormat.of()
            .formatHex(MessageDigest.getInstance("SHA-256").digest(decode(stored.publicKey())));
  }

  /** Makes the identity on first use. One that cannot be read is never replaced. */
  static Device load(Path stateDir) {
    Path file = stateDir.resolve(FILE);
    try {
      Stored stored =
          Json.MAPPER.readValue(
              PrivateFiles.createOnce(file, () -> Json.write(generate())).getBytes(UTF_8),
              Stored.class);
      if (stored == null || stored.version() != VERSION) {
        throw unusable(file);
      }
      return new Device(file, stored);
    } catch (JsonProcessingException | GeneralSecurityException | IllegalArgumentException e) {
      throw unusable(file);
    } catch (IOException e) {
      throw new Failure(
          Reason.HISTORY_UNAVAILABLE,
          "Cannot read or create " + file + ". Check --state-dir and its permissions.");
    }
  }

  String id() {
    return id;
  }

  String publicKey() {
    return stored.publicKey();
  }

  String sign(String text) throws GeneralSecurityException {
    Signature signature = Signature.getInstance(ALGORITHM);
    signature.initSign(privateKey);
    signature.update(text.getBytes(UTF_8));
    return encode(signature.sign());
  }

  @Nullable String tokenFor(String gateway) {
    return stored.tokens().get(gateway);
  }

  void keepToken(String gateway, String token) throws IOException {
    Map<String, String> tokens = new HashMap<>(stored.tokens());
    if (!token.equals(tokens.put(gateway, token))) {
      PrivateFiles.write(
          file, Json.write(new Stored(VERSION, stored.publicKey(), stored.privateKey(), tokens)));
    }
  }

  private static Stored generate() {
    try {
      KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
      byte[] x509 = pair.getPublic().getEncoded();
      byte[] raw = Arrays.copyOfRange(x509, x509.length - KEY_BYTES, x509.length);
      return new Stored(VERSION, encode(raw), encode(pair.getPrivate().getEncoded()), Map.of());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Java 17 includes Ed25519", e);
    }
  }

  private static Failure unusable(Path file) {
    return new Failure(
        Reason.HISTORY_UNAVAILABLE,
        file + " is damaged or from a newer sidechat. Delete it to pair with OpenClaw again.");
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static byte[] decode(String text) {
    return Base64.getUrlDecoder().decode(text);
  }
}
