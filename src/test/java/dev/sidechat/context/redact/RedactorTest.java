package dev.sidechat.context.redact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private static final String RANDOM = "q7Hn2VxR9bLm4TzK8cWp3JdY6fGs1NaE5uBk";

  /** In these, § stands for a generated value. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ghp_§",
        "use github_pat_§.",
        "sk-proj-§",
        "(sk-§)",
        "xoxb-§",
        "AIza§",
        "glpat-§",
        "npm_§",
        "hf_§",
        "sk_live_§",
        "SG.§.§",
        "ya29.§",
        "eyJhbGciOiJIUzI1NiJ9.§.§",
        "bot123456789:AA§",
        "login(MTIzNDU2Nzg5MDEyMzQ1Njc4.GaBc1d.§)",
        "https://hooks.slack.com/services/T01/B02/§",
        "\u001b[31mghp_§",
        "x%3Dghp_§",
        "TOKEN_ghp_§",
        "redis://:§@cache:6379",
        "https://§@github.com/a/b",
        "amqp://u:§/x@host/v",
        "curl -u admin:§ localhost",
        "curl -H 'Authorization: Basic §=='",
        "-H \"X-Api-Key: §\"",
        "Bearer §",
        "Cookie: a=1; sid=§",
        "mysql -uroot -p§ shop",
        "sshpass -p '§' ssh",
        "AWS_SECRET_ACCESS_KEY=§/+x",
        "export MAPS_KEY=\"§\"",
        "aws_secret_access_key = §",
        "{\"client_secret\": \"§\"}",
        "apiKey: '§',",
        "const token: string = \"§\";",
        ":password => '§'",
        "config['api_key'] = '§'",
        "<password>§</password>",
        "--token §",
        "--api-key=§",
        "?access_token=§&a=1",
        "AccountKey=§==;Suffix=x",
        "- name: DB_PASSWORD\n  value: §",
        "ENV API_TOKEN §",
        "the password is §",
        "My API key is §",
        "//registry.example/:_authToken=§",
        "**Password:** §",
        "\\u0022ghp_§",
        "postgres:\\/\\/app:§@db",
        "root:§@tcp(db:3306)/shop",
        "request.setHeader(\"X-Api-Key\", \"§\")",
        "process.env.JWT_SECRET || '§'",
        "<add key=\"ApiKey\" value=\"§\"/>",
        "{\"Cookie\": \"sid=§\"}",
        "curl -b 'sid=§' localhost",
        "gh secret set DEPLOY --body §",
        "api_key: |\n  §",
        "| API key | `§` |",
        "The token for the staging box is §",
        "GITHUB_TOKEN_RO=§",
        "const apiKey =\n  '§';",
        "const API_KEY: &str = \"§\";",
        "\u001b[01;31m\u001b[KDB_PASSWORD\u001b[m\u001b[K=§",
        "\u001b[34;1m\"apiKey\"\u001b[0m: \u001b[32m\"§\"\u001b[0m",
        "{\"SecretString\": \"§\"}",
        "{\"ParameterKey\":\"DBPassword\",\"ParameterValue\":\"§\"}",
        "variable \"db_password\" {\n  default = \"§\"\n}",
        "get(url, auth=('admin', '§'))",
        "smtp.login(\"me\", \"§\")",
        "AKIAABCDEFGHIJKLMNOP,§ab/c",
        "Password:\n§",
        "apiKeys: ['§', '§']",
        "{\"tokens\": [\n  \"§\",\n  \"§\"\n]}",
        "api_keys:\n  - §\n  - §",
        "API_KEYS=§,§",
        "API_KEYS=\"§,§\"",
        "{\"X-Api-Key\": [\"§\"]}",
        "{\"Authorization\": [\"Token §\"]}",
        "echo § | docker login -u ci --password-stdin",
        "printf '%s\\n' \"§\" | gh auth login --with-token",
        "htpasswd -b users admin §",
        "[client]\npassword = §",
        "tls.key: LS0tLS1CRUdJTiBQUklWQVRF§",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n§\n§\n-----END OPENSSH PRIVATE KEY-----",
        "1\t-----BEGIN EC PRIVATE KEY-----\r\n2\t§\r\n3\t§",
        "§\n§\n-----END PRIVATE KEY-----",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\n\n§"
      })
  void removesCredentialsAlsoInsideJson(String template) {
    String text = "before\n" + template.replace("§", RANDOM) + "\nafter";
    for (String form : List.of(text, Json.write(Map.of("command", text)))) {
      assertThat(Redactor.redact(form))
          .doesNotContain(RANDOM.substring(0, 6), RANDOM.substring(30))
          .contains("before", Redactor.MARKER, "after");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          DB_PASSWORD=changeme               | DB_PASSWORD=[redacted]
          DB_PASSWORD=Tr0ub4dor&3;x)         | DB_PASSWORD=[redacted]
          password: letmein                  | password: [redacted]
          password = "correct horse battery" | password = "[redacted]"
          login(password='pässwörd')         | login(password='[redacted]')
          Server=db;Password=ab12!x;Pool=1   | Server=db;Password=[redacted];Pool=1
          postgres://app:p@ss@db:5432/shop   | postgres://app:[redacted]@db:5432/shop
          The password is "swordfish".       | The password is "[redacted]".
          DB_PASSWORD=!correct.horse         | DB_PASSWORD=[redacted]
          password = "-57S:S!E)}ywHbME"      | password = "[redacted]"
          JWT_SECRET=keyboardcat             | JWT_SECRET=[redacted]
          Uid=sa;Pwd=letmein;Pool=1          | Uid=sa;Pwd=[redacted];Pool=1
          mysql --password=letmein shop      | mysql --password=[redacted] shop
          redis-cli -a letmein ping          | redis-cli -a [redacted] ping
          ENV DB_PASSWORD letmein            | ENV DB_PASSWORD [redacted]
          DB_PASSWORD_PROD=letmein           | DB_PASSWORD_PROD=[redacted]
          <password>letmein</password>       | <password>[redacted]</password>
          USER app WITH PASSWORD 'letmein';  | USER app WITH PASSWORD '[redacted]';
          USER app IDENTIFIED BY 'letmein';  | USER app IDENTIFIED BY '[redacted]';
          define('DB_PASSWORD', 'letmein');  | define('DB_PASSWORD', '[redacted]');
          source.setPassword("letmein");     | source.setPassword("[redacted]");
          machine a login b password letmein | machine a login b password [redacted]
          /maps?key=9fceb02d0ae598e95dc9&z=2 | /maps?key=[redacted]&z=2
          密码是hunter22，别忘了             | 密码是[redacted]，别忘了
          Пароль: hunter22                   | Пароль: [redacted]
          id AKIAABCDEFGHIJKLMNOP.           | id [redacted].
          """)
  void removesOnlyTheValue(String text, String expected) {
    assertThat(Redactor.redact(text)).isEqualTo(expected);
  }

  /** In these, § stands for a password that looks like any other word. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[client]\nuser = app\npassword = §\nhost = db",
        "password = §\r\n",
        "spring.datasource.password = §\n",
        "     3\tpassword = §\n",
        "+smtp_password = §\n",
        "    password = §@home\n",
        "user: app\n  password: §Now\n",
        "  password: §_now # for now\n",
        "password: §.2024\n",
        "app.secret_key = 'my-§'",
        "echo § | sudo -S ls",
        "echo -n '§' | helm registry login --password-stdin",
        "echo \"root:§\" | chpasswd",
        "htpasswd -c -B -b .htpasswd admin §",
        "htpasswd -nb admin '§' > auth",
        "sqlcmd -U sa -P § -Q go",
        "ldapsearch -D cn=admin -w § -b dc=a"
      })
  void removesAPlainPasswordByItsPlace(String template) {
    String text = template.replace("§", "letmein");
    for (String form : List.of(text, Json.write(Map.of("content", text)))) {
      assertThat(Redactor.redact(form)).doesNotContain("letmein").contains(Redactor.MARKER);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "    password = candidate\n",
        "self.password = candidate\n",
        "const password = candidate\n",
        "password = db_password\n",
        "password = getpass()\n",
        "password = args.password\n",
        "password = first if first else second\n",
        "MAX_TOKENS=100000000",
        "save({\n  name,\n  password: hashedPassword\n})",
        "connect(\n    password=db_password\n)",
        "password: SecretStr\n",
        "password: String!\n",
        "password: z.string().min(8).regex(A1),",
        "passphrase: z.ZodUnion<[z.ZodString, z.ZodNull]>;",
        "clientSecret: \"client_secret\",",
        "password: dto.newPwd2,",
        "password=os.getEnv(\"X\")",
        "DB_PASSWORD=\nDB_HOST=db1.internal",
        "\"generate-password\": \"^1.7.1\"",
        "SET_TOKEN = \"auth/SET_TOKEN\"",
        "test_reset_password: FAILED\n",
        "login(user, 'remember')",
        "tokens = ['alpha', 'beta2']",
        "keys: [id, name]",
        "secrets:\n  - db_password",
        "secrets: inherit",
        "echo $TOKEN | docker login --password-stdin",
        "echo \"$(cat token)\" | gh auth login --with-token",
        "echo done | tee log",
        "htpasswd -c .htpasswd admin",
        "htpasswd -b users admin $PASSWORD",
        "let token = lexer.next();",
        "derive(password: Uint8Array, rounds)",
        "REFRESH_TOKEN = 'refresh_token'",
        "password = request.form['password']",
        "self.password = password",
        "password: string;",
        "password: Optional[str] = None",
        "connect(user=user, password=db_password)",
        "{ password: hashedPassword, token: accessToken }",
        "if (password == other || token != null) {}",
        "API_KEY = os.environ.get(\"API_KEY\")",
        "API_KEY=$API_KEY",
        "TOKEN=${{ secrets.TOKEN }}",
        "DB_PASSWORD=<your password>",
        "const secret = process.env.SECRET;",
        "SECRET_KEY=settings.SECRET_KEY,",
        "max_tokens: 4096, MAX_TOKEN=4096",
        "Authorization: `Bearer ${token}`",
        "the bearer of bad news",
        "password: \"Password is required\"",
        "<input type=\"password\" name=\"password\">",
        "The password is incorrect.",
        "print(\"password: \" + password + \"!\")",
        "Token::Identifier",
        "key: \"3f786850e387550fdab836ed7e6dc881de23001b\"",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "sk-learn-compatible-estimator-wrapper",
        "task-1234567890abcdefghijklmnop",
        "npm_config_registry",
        "http://localhost:8080/users/@me",
        "git@github.com:a/b.git",
        "postgres://app:${PASSWORD}@db/shop",
        "PWD=/home/dev/shop",
        "token_file: /run/secrets/token",
        "mkdir -p build && docker run -u 1000:1000 x",
        "pem.startsWith(\"-----BEGIN PRIVATE KEY-----\") && pem.endsWith(\"-----END PRIVATE KEY-----\")",
        "credentials: 'same-origin'",
        "--- PASS: TestLogin (0.01s)",
        "PASS src/login2.test.ts",
        "Unexpected token '}' at line 3",
        "secret: &str,",
        "fields = [\"password\", \"email\"]",
        "form.get(\"password\", \"default\")",
        "getToken(\"refresh\")",
        "def ask(prompt='Password: ', stream=None, end='')",
        "password:\n  minLength8: true",
        "PASSWORD_ALGORITHM=argon2id",
        "The password for the admin is missing.",
        "密码不能为空",
        "password_hash = sha256(password)"
      })
  void leavesOrdinaryTextAlone(String text) {
    assertThat(Redactor.redact(text)).isEqualTo(text);
  }

  @Test
  void removesAGeneratedStringThatIsAllThatACommandPrinted() {
    assertThat(Redactor.redact(RANDOM + "\n")).isEqualTo("[redacted]\n");
    for (String ordinary :
        List.of(
            "9fceb02d0ae598e95dc970b74767f19372d61af8",
            "src/main/AbstractSingletonProxyFactoryBean")) {
      assertThat(Redactor.redact(ordinary)).isEqualTo(ordinary);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DB_PASSWORD=", "  password: ", "db.password=", "the password is "})
  void removesNearlyEveryGeneratedPasswordWhateverItsPunctuation(String lead) {
    String alphabet =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%^&*()-_=+[]{}<>:?;,";
    Random random = new Random(9);
    int shown = 0;
    for (int round = 0; round < 1000; round++) {
      StringBuilder password = new StringBuilder();
      random.ints(16, 0, alphabet.length()).forEach(at -> password.append(alphabet.charAt(at)));
      shown += Redactor.redact(lead + password + "\n").contains(password.substring(8)) ? 1 : 0;
    }
    assertThat(shown).isLessThan(20);
  }

  @Test
  void coloursAroundACredentialStay() {
    assertThat(Redactor.redact("\u001b[1mpassword\u001b[0m: \u001b[32m'a1\u001b[Kb2'\u001b[0m ok"))
        .isEqualTo("\u001b[1mpassword\u001b[0m: \u001b[32m'[redacted]'\u001b[0m ok");
  }

  @Test
  void noSliceShowsPartOfACredential() {
    String text = "a ghp_" + RANDOM + " b token=" + RANDOM + " c";
    Redactor redactor = Redactor.of(text);
    for (int from = 0; from < text.length(); from++) {
      for (int to = from; to <= text.length(); to++) {
        assertThat(redactor.slice(from, to)).doesNotContainPattern("[A-Z0-9]");
      }
    }
  }

  /** A quadratic rule would take hours on each of these. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "sk-",
        "eyJ",
        "eyJaaaaaaaaaaaa.",
        "a://",
        "a://b:",
        "token=",
        "token=\"",
        "password: ",
        "key=<",
        "bearer ",
        "-----BEGIN PRIVATE KEY-----",
        "-----END PRIVATE KEY-----",
        "cookie:a",
        "\\",
        "1:AA",
        "密码:",
        "token for a ",
        "(\"TOKEN\",",
        "a_1=",
        "-p ",
        "echo a|",
        "\u001b[0mtoken=",
        "password=aB(1",
        "auth=(a,",
        "htpasswd -b ",
        "tokens=[",
        "password = a\n",
        "token "
      })
  void finishesOnHostileText(String piece) {
    assertThat(Redactor.redact(piece.repeat(500_000 / piece.length()) + "\n\nend")).endsWith("end");
  }

  @Test
  void survivesAnyMixOfItsOwnTriggers() {
    List<String> pieces =
        List.of(
            "password",
            "TOKEN",
            "key",
            "=",
            ":",
            " ",
            "\"",
            "'",
            "\\",
            "\n",
            "://",
            "@",
            "/",
            "-u ",
            "curl ",
            "echo ",
            "\u001b[1m",
            "auth(",
            "|chpasswd",
            "htpasswd -b a ",
            "s=[",
            ",",
            "mysql -p",
            "Bearer ",
            "Authorization: ",
            "Cookie: ",
            "<",
            ">",
            "$",
            "value",
            "is",
            RANDOM,
            "ghp_",
            ".",
            "-",
            "-----BEGIN PRIVATE KEY-----",
            "-----END PRIVATE KEY-----");
    Random random = new Random(5);
    for (int round = 0; round < 50_000; round++) {
      StringBuilder text = new StringBuilder("start ");
      for (int count = random.nextInt(10); count > 0; count--) {
        text.append(pieces.get(random.nextInt(pieces.size())));
      }
      assertThat(Redactor.redact(text.toString())).startsWith("start ");
    }
  }
}
