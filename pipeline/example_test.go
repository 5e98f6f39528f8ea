package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

func Example() {
	engine, err := pipeline.New(pipeline.Config{})
	if err != nil {
		log.Fatal(err)
	}
	record := `{"question":"Is kim@example.org a customer?","internal_log":"Look in the churn list first.","final_answer":"Yes."}`
	result := engine.Redact(context.Background(), []byte(record))
	fmt.Println(string(result.Data))
	for _, r := range result.Removals {
		fmt.Println(r.Kind, "in", r.Role)
	}
	// Output:
	// {"question":"Is [REDACTED:email] a customer?","internal_log":"[WITHHELD:reasoning]","final_answer":"Yes."}
	// email in user
	// reasoning in reasoning
}

func ExampleEngine_Copy() {
	engine, err := pipeline.New(pipeline.Config{Fields: map[string]trace.Role{"plan": trace.Reasoning}})
	if err != nil {
		log.Fatal(err)
	}
	file := strings.NewReader(`{"step":1,"plan":"Anchor high, then concede."}` + "\nlogin from 86.12.40.7\n")
	if err := engine.Copy(context.Background(), os.Stdout, file); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"step":1,"plan":"[WITHHELD:reasoning]"}
	// login from [REDACTED:ip]
}

func ExampleStream() {
	engine, err := pipeline.New(pipeline.Config{Level: trace.LevelLow})
	if err != nil {
		log.Fatal(err)
	}
	stream := engine.NewStream()
	for _, message := range []string{
		`{"message":{"role":"assistant","content":"Write to kim@exa"},"done":false}`,
		`{"message":{"role":"assistant","content":"mple.org today."},"done":true}`,
	} {
		// The first message comes back with the second, once the address is whole.
		for _, result := range stream.Push(context.Background(), pipeline.Record{Data: []byte(message), Key: "chat-1"}) {
			fmt.Println(string(result.Data))
		}
	}
	// Output:
	// {"message":{"role":"assistant","content":"Write to [REDACTED:email]"},"done":false}
	// {"message":{"role":"assistant","content":" today."},"done":true}
}
